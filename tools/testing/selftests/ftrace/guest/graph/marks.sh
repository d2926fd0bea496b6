#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Durations are true, whatever the clock, and long ones are marked.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter calls_spin
put current_tracer function_graph
fresh
for us in 2 20 200 2000 20000 200000; do
	call spin $us
done
put set_ftrace_filter calls_nap
call slow 1100
put tracing_on 0
same "marks and digits" "$(records | cut -c5-19 | tr 0-9 9)" "  9.999 us    |
+ 99.999 us   |
! 999.999 us  |
# 9999.999 us |
* 99999.99 us |
@ 999999.9 us |
$ 9999999 us  |"
put options/funcgraph-overhead 0
same nofuncgraph-overhead "$(records | cut -c5 | sort -u)" " "

put set_ftrace_filter calls_spin
for clock in counter uptime mono local; do
	put trace_clock $clock
	traced spin 500
	within "500 us under the clock $clock" "$(took calls_spin)" 500000 520000
done
