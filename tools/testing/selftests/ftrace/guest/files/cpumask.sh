#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tracing_cpumask keeps the CPUs outside it from recording.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

per_cpu() {
	local cpu

	fresh
	for cpu in 0 1; do
		pin $cpu
		pokes 3
	done
	same "calls under mask $(<tracing_cpumask)" "$(count '\[000\]') $(count '\[001\]')" "$1"
}

same "the mask at boot" "$(<tracing_cpumask)" 3
put set_ftrace_filter check_kill_permission
put current_tracer function
put tracing_cpumask 1
per_cpu "3 0"
same "a marker outside the mask" "$(writes --append trace_marker text)" EBADF
put tracing_cpumask 2
put buffer_size_kb 64
put trace_clock mono
per_cpu "0 3"
put tracing_cpumask 0
per_cpu "0 0"
put tracing_cpumask 3
per_cpu "3 3"
