#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With a filter, the wakeup tracers time the chosen tasks whatever their priority, and all of them.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/tasks/common.bash
. "${0%/*}/common.bash"

needs SCHED_TRACER
load disturb

# A sleeper of the lowest priority wakes 50 ms into 200 ms that a real-time thread takes.
delay() {
	(
		"$@"
		put tracing_max_latency 0
		put /sys/module/disturb/parameters/with 'thread 0 200000' &
		read -r -t 0.05 -u "${never}"
		wait
		put tracing_on 0
	)
}
mkfifo /tmp/never.$$
exec {never}<>/tmp/never.$$
as_pid() { put set_ftrace_pid $BASHPID; }

put set_ftrace_filter 'schedule disturb_* complete'
for tracer in wakeup wakeup_rt; do
	put current_tracer $tracer
	put tracing_on 1
	delay as_pid
	within "$tracer, by PID" "$(<tracing_max_latency)" 140000 170000
	has "the task" '\| task: bash-[0-9]+ .* policy:0 '
	has "a call of the task in its way" '^disturbe.* complete '
done
put set_ftrace_pid ''

if [ -e set_trace_cgroup ]; then
	make_groups delayed
	in_cgroup() { put $groups/delayed/cgroup.procs $BASHPID; }
	put set_trace_cgroup $groups/delayed
	put tracing_on 1
	delay in_cgroup
	within "by cgroup" "$(<tracing_max_latency)" 140000 170000
	put set_trace_cgroup ''
	rmdir $groups/delayed
fi

# Eight threads of one priority take 2 ms each, in turn. The last waits for the seven others.
chrt -f -p 1 "$crew"
put set_ftrace_pid "tgid:$crew"
put tracing_max_latency 0
put tracing_on 1
order wake 8
put tracing_on 0
within "the last of eight" "$(<tracing_max_latency)" 13000 $((slow > 1 ? 19000 : 15500))
# Under checkers, starting the threads is so slow that the earlier turns make no reports.
((slow > 1)) || has "a notice of what its report lacks" '^# incomplete: the first records'

put set_ftrace_pid 2
put set_ftrace_notrace_pid 2
put tracing_max_latency 0
put tracing_on 1
order wake 8
same "with nobody chosen" "$(<tracing_max_latency)" 0
