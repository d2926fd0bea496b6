#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# irqsoff, preemptoff and preemptirqsoff find a delay of known length, and nothing else.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs IRQSOFF_TRACER PREEMPT_TRACER

# measure TRACER MODE: leaves the report in /tmp/report, and its length in $most.
measure() {
	put current_tracer nop
	load preemptirq_delay_test test_mode="$2" delay=50000
	put current_tracer "$1"
	put /sys/kernel/preemptirq_delay_test/trigger 1
	cat trace >/tmp/report
	most=$(<tracing_max_latency)
	put current_tracer nop
	unload preemptirq_delay_test
}

put options/function-trace 0
for pair in irqsoff:irq preemptoff:preempt preemptirqsoff:irq preemptirqsoff:preempt; do
	measure "${pair%:*}" "${pair#*:}"
	within "$pair" "$most" 50000 50500
	has "the headline" "^# latency: $most us, #3/3, CPU#0 " /tmp/report
	has "the task" "\| task: ${pair#*:}_test-[0-9]+ " /tmp/report
	# As on stock, it is the caller's caller where frame pointers tell that.
	has "its start" '^#  => started at: (preemptirq_delay_run|kthread)$' /tmp/report
	has "the first line" ' +0us\*: preemptirq_delay_run' /tmp/report
	has "the stack" '^ => preemptirq_delay_run$' /tmp/report
done
measure irqsoff preempt
within "irqsoff, with only preemption off" "$most" 1 20000
same "options afterwards" "$(<options/latency-format)" 0

put options/function-trace 1
put set_ftrace_filter hrtimer_interrupt
measure preemptoff preempt
within "timer interrupts within the critical section" "$(count ': hrtimer_interrupt <-' /tmp/report)" 5 60
