#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The bytes that a system call writes, its strings and open flags, and each instance's own limit.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FTRACE_SYSCALLS
# last NAME [INSTANCE]: the last entry of that call, without its pointers.
last() { sed -nE "s/(buf|name|filename|value): [0-9a-fx]{3,}/\1:/g; s/.*: sys_$1\((.*)\)$/\1/p" "${2:-.}/trace" | tail -n 1; }
exec 7>/dev/null
put options/event-fork 1
put set_event_pid $$
put events/syscalls/sys_enter_write/filter 'fd == 1 && count < 1000'
put set_event 'sys_enter_write sys_enter_openat sys_enter_sethostname sys_enter_setxattr sys_enter_mount'
same "the defaults" "$(cat syscall_user_buf_size options/syscall-details | xargs)" "63 $(old_host && echo 0 || echo 1)"

put options/syscall-details 0
echo hen >&7
same "without the option" "$(grep -o 'buf: [^,]*, count: 4)' trace | sed 's/: [0-9a-f]*,/,/')" "buf, count: 4)"
put options/syscall-details 1
lacks "bytes from before the option" '"hen'

# written TEXT [INSTANCE]: what is shown of a write of TEXT.
written() { printf %b "$1" >&7; last write "${2:-.}" >/tmp/shown; }
written 'owl\0\377'
same "bytes" "$(</tmp/shown)" 'fd: 1, buf: (6f:77:6c:00:ff) "owl..", count: 5'
written '\1\2'
same "no text" "$(</tmp/shown)" 'fd: 1, buf: (01:02), count: 2'
put syscall_user_buf_size 9999
same "the most" "$(<syscall_user_buf_size)" 165
written "$(printf %0200d 0)"
has "a long buffer" '^fd: 1, buf: \((30:){164}30, \.\.\.\) "0{165}"\.\.\., count: 0xc8$' /tmp/shown
refused syscall_user_buf_size many EINVAL

mkdir instances/short
same "a new instance" "$(<instances/short/syscall_user_buf_size)" 165
put instances/short/syscall_user_buf_size 3
put instances/short/events/syscalls/sys_enter_write/filter 'count == 7'
put instances/short/set_event 'sys_enter_write sys_enter_sethostname'
written pelican instances/short
same "a small limit" "$(</tmp/shown)" 'fd: 1, buf: (70:65:6c, ...) "pel"..., count: 7'
has "a large one, at the same time" '"pelican", count: 7\)$'

hostname heron
same "a string with a length" "$(last sethostname)" 'name: "heron", len: 5'
same "a string under a small limit" "$(last sethostname instances/short)" 'name: "her...", len: 5'
put instances/short/syscall_user_buf_size 0
hostname stork
same "a limit of 0" "$(last sethostname instances/short)" 'name: "", len: 5'
rmdir instances/short

put events/syscalls/sys_enter_mount/filter 'type == "nonesuch"'
PATH=$PATH:/run busybox mount -t other a /tmp/none 2>/dev/null
PATH=$PATH:/run busybox mount -t nonesuch "$(printf %03000d 0)" "/$(printf %03000d 0)" 2>/dev/null
same "mounts that pass the filter" "$(count 'sys_mount\(')" 1
has "three strings" 'sys_mount\(dev_name: \w+ "0{1919}\.\.\.", dir_name: \w+ "/0{1918}\.\.\.", type: \w+ "nonesuch", '

: >/tmp/bird
has "flags and a mode" 'sys_openat\(dfd: [0-9]+, filename: [0-9]+ "/tmp/bird", flags: O_WRONLY\|O_CREAT\|O_TRUNC, mode: 0666\)$'
: </tmp/bird
has "no flags" '"/tmp/bird", flags: O_RDONLY\)$'
put reset 1
same "after a reset" "$(<syscall_user_buf_size)" 63
