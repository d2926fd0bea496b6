#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each reader of a histogram keeps its rows, and all of them together stay within the readers' budget.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs HIST_TRIGGERS
event=events/raw_syscalls/sys_enter
put trace_clock counter
put $event/trigger hist:keys=common_timestamp:vals=id,common_pid,common_flags,common_type,common_preempt_count:size=65536
dd if=/dev/zero of=/dev/null bs=1 count=33000 status=none

# A row takes 56 bytes, and a reader 3.5 MiB. One of them is let off.
fitting=$(((16 + 2 * $(nproc)) * 2 / 7))
held=()
while ((${#held[@]} < 20)); do
	exec {fd}<$event/hist
	read -r -u "$fd" _ 2>/dev/null || break
	held+=("$fd")
done
same readers ${#held[@]} $((fitting + 1))
has "the refusal" "hist: error: the open readers have all" error_log

last=${held[-1]}
exec {last}<&-
read -r -u "$fd" _ || fail "a reader that has closed has left no room"
