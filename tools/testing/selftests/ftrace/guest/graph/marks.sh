#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Durations are true, whatever the clock, and long ones are marked.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

# An interrupt can lift a call into the next class, so each has three tries.
spin_within() {
	for _ in 1 2 3; do
		traced spin "$1"
		(($(took calls_spin) >= $2 * 1000)) || break
	done
	records
}

put set_ftrace_filter calls_spin
put current_tracer function_graph
for us in 0 20 200 2000 20000 200000; do
	spin_within $us $((us ? 5 * us : 10))
done >/tmp/lines
put set_ftrace_filter calls_nap
traced slow 1100
records >>/tmp/lines
same "marks and digits" "$(cut -c5-19 /tmp/lines | tr 0-9 9)" "  9.999 us    |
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
	spin_within 500 520 >/dev/null
	within "500 us under the clock $clock" "$(took calls_spin)" 500000 520000
done
