#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf counts events and function calls, with filters.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

# An instance that listens with another filter must make no difference, either way.
put "$tracefs/events/syscalls/sys_enter_read/filter" 'count == 778'
put "$tracefs/events/syscalls/sys_enter_read/enable" 1

run perf stat -x, -e syscalls:sys_enter_write -e sched:sched_process_exec \
	-e syscalls:sys_enter_read --filter 'count == 777' \
	-e syscalls:sys_exit_write --filter 'ret != 777' \
	-e raw_syscalls:sys_enter --filter "id == $write && comm == \"dd\"" \
	-e syscalls:sys_enter_openat --filter 'filename.ustring == "/dev/zero"' \
	-e ftrace:function --filter 'ip == vfs_write write_null' -- "${writer[@]}"
same "writes" "$(counted syscalls:sys_enter_write)" 123
same "a tracepoint" "$(counted sched:sched_process_exec)" 1
same "filtered reads" "$(counted syscalls:sys_enter_read)" 123
same "all filtered out" "$(counted syscalls:sys_exit_write)" 0
same "a generic field" "$(counted raw_syscalls:sys_enter)" 123
same "a user string" "$(counted syscalls:sys_enter_openat)" 1
same "two functions" "$(counted ftrace:function)" 246
same "the instance's records" "$(count sys_read "$tracefs/trace")" 0
put "$tracefs/events/syscalls/sys_enter_read/filter" 0

run perf stat -x, -e ftrace:function --filter 'ip == write_null' \
	-e syscalls:sys_enter_read --filter 'count == 777' -- sh -c "${writer[*]} & ${writer[*]}; wait"
same "children keep the functions" "$(counted ftrace:function)" 246
same "children keep the filter" "$(counted syscalls:sys_enter_read)" 246

# A plain counter needs no records, but those who join it do.
run perf stat -x, -e syscalls:sys_exit_read -- \
	perf stat -x, -o inner -e syscalls:sys_exit_read --filter 'ret == 777' -- "${writer[@]}"
within "a counter" "$(counted syscalls:sys_exit_read)" 123 1000
has "a filter that joins it" '^123,' inner
run perf stat -x, -e syscalls:sys_enter_write -- \
	perf record -B -N --no-bpf-event -e syscalls:sys_enter_write -- "${writer[@]}"
run perf script
same "samples that join it" "$(count 'count: 0x0*309$' out)" 123

perf stat -e syscalls:sys_enter_read --filter 'cuont == 1' true 2>err && fail "a bad filter was accepted"
has "its reason" "perf: error: .*cuont" "$tracefs/error_log"
