#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A trace clock does not fill the ring buffer with its own calls.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e set_ftrace_filter ] || skip "no CONFIG_FUNCTION_TRACER"
pin 0
put set_ftrace_filter '*clock*'
put current_tracer function
for clock in local global perf mono; do
	put trace_clock "$clock"
	put trace_marker one
	has "the ring buffer under $clock" '^commit overrun: 0$' per_cpu/cpu0/stats
	has "the ring buffer under $clock" '^dropped events: 0$' per_cpu/cpu0/stats
done
