#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An isolated CPU outside tracing_cpumask is not disturbed by operations that patch no code.
# boot: CPUS=2 APPEND="isolcpus=domain,1 irqaffinity=0 rcupdate.rcu_normal_after_boot=0"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs CPU_ISOLATION
# The interrupts that CPU 1 was sent.
disturbances() {
	awk '/Function call|IRQ work/ { sum += $3 } END { printf "%d interrupts", sum }' /proc/interrupts
}

spares() {
	local before

	before=$(disturbances)
	eval "$1" || fail "cannot: $1"
	same "after '$1'" "$(disturbances)" "$before"
}

put tracing_cpumask 1
put set_event sched:sched_process_exec
put set_ftrace_filter check_kill_permission
put current_tracer function
put snapshot 1
taskset -c 1 bash -c 'while :; do :; done' &
spins() { [[ $(ps -o psr=,comm= $!) = *'1 bash' ]]; }
eventually "a task on CPU 1" spins
timeout 1 true

spares 'pokes 3; cat trace >/dev/null'
spares ': >trace'
spares 'timeout 1 cat trace_pipe >/dev/null; true'
spares 'timeout 1 cat per_cpu/cpu1/trace_pipe_raw; true'
spares 'put tracing_on 0; put tracing_on 1'
spares 'put snapshot 1; put snapshot 2'
spares 'put snapshot 0; put snapshot 1'
spares 'timeout 1 cat per_cpu/cpu1/snapshot_raw; true'
spares 'put trace_clock mono; put trace_clock local'
spares 'put events/sched/sched_process_exec/filter "pid > 1"; put events/sched/sched_process_exec/filter 0'
spares 'put trace_marker text'

# Nor does it get work, which the queue's event would show.
mkdir instances/work
sleep 2
put instances/work/set_event workqueue_queue_work
mkdir instances/unused
put instances/unused/set_ftrace_filter vfs_read
put instances/unused/set_ftrace_filter vfs_write
rmdir instances/unused
sleep 1
lacks "work for an instance that never traced a function" rcu_tasks_be_rude instances/work/trace
