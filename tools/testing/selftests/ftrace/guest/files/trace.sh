#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace merges the CPUs by time, does not consume, and is cleared by truncation.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

messages() { sed -n 's/.*tracing_mark_write: //p' "${1:-trace}" | tr '\n' ' '; }

same "the empty trace" "$(<trace)" "\
# tracer: nop
#
# entries-in-buffer/entries-written: 0/0   #P:2
#
#                                _-----=> irqs-off/BH-disabled
#                               / _----=> need-resched
#                              | / _---=> hardirq/softirq
#                              || / _--=> preempt-depth
#                              ||| / _-=> migrate-disable
#                              |||| /     delay
#           TASK-PID     CPU#  |||||  TIMESTAMP  FUNCTION
#              | |         |   |||||     |         |"

for n in 0 1 2 3 4 5; do
	pin $((n % 2))
	put trace_marker $n
done
same "merged" "$(messages)" "0 1 2 3 4 5 "
same "read again" "$(messages)" "0 1 2 3 4 5 "
same "CPU 0 alone" "$(messages per_cpu/cpu0/trace)" "0 2 4 "
same "CPU 1 alone" "$(messages per_cpu/cpu1/trace)" "1 3 5 "
has "the CPU column" '\[001\] .*: 3$'

: >>trace
same "after opening to append" "$(messages)" "0 1 2 3 4 5 "
: >per_cpu/cpu1/trace
same "after clearing CPU 1" "$(messages)" "0 2 4 "

for n in {1..300}; do
	put trace_marker "line $n"
done
cat trace >/tmp/whole
dd if=trace bs=7 status=none | cmp - /tmp/whole || fail "small reads give another text"
dd if=trace bs=1M status=none | cmp - /tmp/whole || fail "one large read gives another text"
dd if=trace bs=5000 skip=1 status=none | cmp - /tmp/whole 0 5000 || fail "seeking gives another text"
perl -e 'open F, "trace"; sysread F, $_, 9000; sysseek F, 0, 0; print while sysread F, $_, 4096' |
	cmp - /tmp/whole || fail "rewinding gives another text"

exec 3<trace
put trace_marker "while open"
has "recording goes on under a reader" ': while open$'
exec 3<&-
put options/pause-on-trace 1
exec 3<trace
same "a marker under pause-on-trace" "$(writes --append trace_marker paused)" EBADF
exec 3<&-
put trace_marker resumed

put trace ''
same "after clearing" "$(records)" ""
has "the counts after clearing" 'entries-written: 0/0 '
