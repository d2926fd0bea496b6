#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A latency report says so if its critical section did not fit in the ring buffer.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs IRQSOFF_TRACER
[ -e set_ftrace_filter ] || skip "no CONFIG_FUNCTION_TRACER"

# stretch KB: 5,000 calls with interrupts off, in a buffer of that size.
stretch() {
	put buffer_size_kb "$1"
	put current_tracer irqsoff
	put tracing_on 1
	put /sys/module/calls/parameters/masked 1000
	put tracing_on 0
	has "the critical section" '^#  => started at: (calls|run)_masked'
}

load calls
put set_ftrace_filter 'calls_*'
stretch 2048
same "its leaves" "$(count ': calls_leaf ')" 3000
lacks "a ring buffer that holds it" '^# incomplete'
put current_tracer nop
stretch 8
has "one that does not" '^# incomplete: '
