#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd prints records as they come, and sums them up as a profile.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

# Version 3.1.6 gets only whole pages, only while its command runs, and only as
# often as buffer_percent wakes it. So other writes push the wanted ones out,
# and the command stays until all but a page has been read.
needs_small_pages
put "$tracefs/buffer_percent" 0
job=(taskset 1 sh -c "${writer[*]}; ${writer[*]/777/778} count=200
	until grep -qE '^entries: 1?[0-9]{1,2}$' $tracefs/per_cpu/cpu0/stats; do sleep 0.1; done
	sleep 2")

run trace-cmd stream -e sys_enter_write -f 'count >= 777' "${job[@]}"
same "streamed writes" "$(count " sys_enter_write: +fd: 0x0*1, buf: $buf, count: 0x0*309\$" out)" 123

run trace-cmd profile -S -e sys_enter_write -e sys_exit_write "${job[@]}"
has "the first writer's entries" "Event: sys_enter_write:$(printf %#x "$write") \(123\)" out
has "its exits" "Event: sys_exit_write:$(printf %#x "$write") \(123\)" out

# With buffer_percent at 0, "record" leaves the last page in the ring buffer, on any kernel.
put "$tracefs/buffer_percent" 50
run trace-cmd record -p function_graph -l vfs_write -e raw_syscalls -F "${writer[@]}"
report --profile
has "the task" '^task: dd-[0-9]+' out
has "its function" 'Event: func: vfs_write\(\) \(123\) Total: [1-9]' out
has "its system call" "Event: sys_enter:$write \(123\) Total: [1-9]" out
