#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# display-graph draws both ends of a critical section with interrupts off.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs IRQSOFF_TRACER
load preemptirq_delay_test delay=5000
put set_ftrace_filter '*clock*'
put options/display-graph 1
put current_tracer irqsoff
put /sys/kernel/preemptirq_delay_test/trigger 1
put tracing_on 0
within "the critical section" "$(<tracing_max_latency)" 5000 5500
has "its start" '^ +0 us \| .*irq_tes.* \|   0\.000 us    \|  preemptirq_delay_run'
has "its end" '^ +5[0-4][0-9]{2} us \| .*irq_tes.* \|   0\.000 us    \|  preemptirq_delay_run'
