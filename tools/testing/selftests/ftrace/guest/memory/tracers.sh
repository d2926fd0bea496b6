#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Any failed allocation for a tracer or a function filter gives ENOMEM or is recovered from.
# shellcheck source=tools/testing/selftests/ftrace/guest/memory/common.bash
. "${0%/*}/common.bash"

tracers() {
	local tracer

	for tracer in $(<available_tracers); do
		# mmiotrace takes CPUs offline, which is the host's work. The others left out are like these.
		[[ $tracer =~ ^(nop|mmiotrace|wakeup_.*|irqsoff|preemptoff)$ ]] ||
			printf '%s\n' "> current_tracer $tracer | > current_tracer nop | current_tracer" \
				"< trace | | current_tracer" \
				"> current_tracer nop | > current_tracer $tracer | current_tracer"
	done
}

starved <<END
> buffer_size_kb 16
> tracing_on 0
> hwlat_detector/width 1000
> osnoise/runtime_us 1000
> set_ftrace_filter vfs_mkdir vfs_rm* | > set_ftrace_filter | set_ftrace_filter
$(tracers)
> hwlat_detector/width 500000
> osnoise/runtime_us 1000000
> current_tracer function
>> set_ftrace_filter vfs_mknod | >> set_ftrace_filter !vfs_mknod | set_ftrace_filter
>> set_ftrace_filter !vfs_mknod | >> set_ftrace_filter vfs_mknod | enabled_functions
> set_ftrace_notrace vfs_rmdir | > set_ftrace_notrace | enabled_functions
>> set_ftrace_filter vfs_link:traceoff:2 | >> set_ftrace_filter !vfs_link:traceoff | set_ftrace_filter
>> set_ftrace_filter !vfs_link:traceoff | >> set_ftrace_filter vfs_link:traceoff:2 | set_ftrace_filter
>> set_ftrace_filter vfs_link:snapshot | >> set_ftrace_filter !vfs_link:snapshot | set_ftrace_filter
>> set_ftrace_filter !vfs_link:snapshot
>> set_ftrace_filter vfs_link:enable_event:sched:sched_stat_runtime | >> set_ftrace_filter !vfs_link:enable_event:sched:sched_stat_runtime | set_ftrace_filter
>> set_ftrace_filter !vfs_link:enable_event:sched:sched_stat_runtime
>> set_ftrace_filter :mod:absent | >> set_ftrace_filter !:mod:absent | set_ftrace_filter
>> set_ftrace_filter !:mod:absent
< set_ftrace_filter | | tracing_on
< enabled_functions | | tracing_on
> set_graph_function vfs_mkdir | > set_graph_function | set_graph_function
once > current_tracer function_graph | > current_tracer function | current_tracer
> set_graph_notrace vfs_rmdir | > set_graph_notrace | set_graph_notrace
> options/funcgraph-errors 1 | > options/funcgraph-errors 0 | options/funcgraph-errors
> options/funcgraph-breakdown 1 | > options/funcgraph-breakdown 0 | options/funcgraph-breakdown
> options/funcgraph-whole 1 | > options/funcgraph-whole 0 | options/funcgraph-whole
> current_tracer nop
> function_profile_enabled 1 | > function_profile_enabled 0 | function_profile_enabled
< trace_stat/function0 | | tracing_on
> stack_trace_filter vfs_mkdir | > stack_trace_filter | stack_trace_filter
> /proc/sys/kernel/stack_tracer_enabled 1 | > /proc/sys/kernel/stack_tracer_enabled 0 | /proc/sys/kernel/stack_tracer_enabled
> snapshot 0
END
