#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd starts, shows, extracts and resets the top level and an instance together.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

run trace-cmd start -p function -l check_kill_permission -B side -e syscalls:sys_enter_kill -f 'sig == 18'
pokes 500
kill -CONT $$
kill -CONT $$
put "$tracefs/trace_marker" 'hello from the shell'

run trace-cmd stat
has "the tracer" '^Tracer: function' out
has "its filter" '^ +check_kill_permission$' out
has "the instance" '^ +side$' out
run trace-cmd stat -B side
has "its event" 'sys_enter_kill' out
has "the event's filter" 'syscalls:sys_enter_kill "\(sig == 18\)"' out

run trace-cmd stop -a -t
run trace-cmd show -B side
same "shown" "$(count "$mine sys_kill\(pid: [0-9a-fx]+, sig: (0x)?12\)" out)" 2
run trace-cmd extract -t -B side
report trace.dat
same "functions" "$(count "bash-$$ .* function: +check_kill_permission" out)" 502
same "the instance's events" "$(count "^ *side: .*bash-$$ .* sys_enter_kill: .*sig: 0x0*12$" out)" 2
has "the marker" 'tracing_mark_write: hello from the shell' out

run trace-cmd reset
for setting in current_tracer:nop set_event: set_event_pid: tracing_on:1; do
	same "after a reset" "${setting%:*}:$(<"$tracefs/${setting%:*}")" "$setting"
done
lacks "the filter after a reset" check_kill_permission "$tracefs/set_ftrace_filter"
