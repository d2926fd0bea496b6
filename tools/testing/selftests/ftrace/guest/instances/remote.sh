#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A remote's records: in order, counted when they are lost, and whole while it writes.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs TRACE_REMOTE_TEST
load remote_test
cd remotes/test || fail "no remote"
ln -s /sys/kernel/tracing/error_log /tmp/log
ids() { sed -nE 's/^\[[0-9]{3}\]\t +[0-9]+\.[0-9]{6}: selftest id=//p' "$@" | xargs; }
write() { for ((i = $1; i <= $2; i++)); do echo $i; done >write_event; }
drain() { dd if=trace_pipe iflag=nonblock bs=1M status=none 2>/dev/null; }

same "at first" "$(cat tracing_on buffer_size_kb events/enable trace | xargs)" "0 7 (unloaded) 0"
has "the format" $'field:u64 id;\toffset:8;\tsize:8;' events/test/selftest/format
put events/enable 1
put tracing_on 1
! echo 64 2>/dev/null >buffer_size_kb || fail "a loaded buffer was resized"
has "the reason" 'buffer_size_kb: error: the buffer is loaded' /tmp/log

pin 0; write 1 2; sleep 0.2
pin 1; write 3 4
pin 0; write 5 6
same "two CPUs" "$(ids trace) / $(ids per_cpu/cpu1/trace)" "1 2 3 4 5 6 / 3 4"
same "a shell's read" "$(while read -r line; do echo "${line##*=}"; done <trace | xargs)" "1 2 3 4 5 6"
put tracing_on 0
same "with records" "$(<buffer_size_kb)" "7 (loaded)"
same "the pipe" "$(drain | ids)" "1 2 3 4 5 6"
same "without" "$(cat buffer_size_kb trace)" "7 (unloaded)"

# A reader of "trace" takes some records out of the remote, which is then overwritten.
needs_small_pages
put tracing_on 1
write 1 100
same "before the loss" "$(ids trace)" "$(seq -s ' ' 100)"
write 101 2000
has "the hole" '^CPU:0 \[LOST [0-9]+ EVENTS\]$'
(write 2001 $((12000 / slow + 2000)); touch /tmp/written) &
until [ -e /tmp/written ]; do drain; sleep 0.1; done >/tmp/read
drain >>/tmp/read
same "each record is read or counted, in its place" \
	"$(awk -F '[ =]' '/LOST/ { n += $3; next } ++n != $NF { print "at " n ": " $0; exit } END { print n }' /tmp/read)" \
	$((12000 / slow + 2000))

write 1 3
: >trace
write 4 4
same "after a reset" "$(ids trace)" 4
put tracing_on 0
: >trace
put buffer_size_kb 4000000000
! echo 1 2>/dev/null >tracing_on || fail "4 TB were loaded"
has "why not" "cannot load '4000000000' KiB" /tmp/log
