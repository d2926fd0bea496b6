#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# osnoise can keep threads, or interrupts too, away from its loop.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
settings osnoise runtime_us=10000 period_us=11000

# sums OPTION: the interrupts and the threads that it counts, beside a busy shell.
sums() {
	settings osnoise options=DEFAULTS "options=$1"
	put tracing_on 1
	put current_tracer osnoise
	until=$((${EPOCHREALTIME/./} + 50000))
	while ((${EPOCHREALTIME/./} < until)); do :; done
	put tracing_on 0
	read -r irqs others < <(awk '!/^#/ { i += $11; t += $13 } END { print i, t }' trace)
	put current_tracer nop
}

sums DEFAULTS
within "threads" "$others" 1 100
sums OSNOISE_PREEMPT_DISABLE
within "interrupts with preemption off" "$irqs" 2 100
same "threads with preemption off" "$others" 0
sums OSNOISE_IRQ_DISABLE
same "interrupts and threads with interrupts off" "$irqs $others" "0 0"
