#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A list takes comments, and words that are split across writes.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

takes() {
	same "writing ${*:3} to $1" "$(writes --truncate "$1" "${@:3}")" ok
	same "$1 after ${*:3}" "$(sort "$1" | tr '\n' ' ')" "$2"
}

for file in set_ftrace_filter set_ftrace_notrace; do
	takes $file "vfs_read vfs_write " $'# mine\nvfs_read # vfs_open\n\n\tvfs_write#why\n#'
	takes $file "vfs_read vfs_write " vfs_re $'ad\nvfs' _ write
	takes $file "vfs_readv " vfs_read $'v\n'
	takes $file "vfs_write " '# a comm' $'ent vfs_read\n' vfs_write
	takes $file "vfs_read " $'\xef' $'\xbb' $'\xbfvfs_read\r' $'\n'
done
for file in set_ftrace_pid set_ftrace_notrace_pid; do
	takes $file "1 22 " $'# mine\n1 # 5\r\n\n 22'
	takes $file "no pid " $'# nobody\n'
done

# cat writes a long file in pieces that end anywhere.
seq 100000 130000 >/tmp/pids
cat /tmp/pids >set_ftrace_pid || fail "a long list was refused"
cmp /tmp/pids set_ftrace_pid || fail "a long list came back changed"

put trace_options 'sym-addr noirq-info # and no more'
same "two options in a line" "$(cat options/sym-addr options/irq-info)" $'1\n0'
