#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-compensate takes the tracer's cost out of durations, the profiler's too.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

median() { sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
reads() { dd if=/dev/zero of=/dev/null bs=777 count=200 status=none; }
read_time() { fresh; reads; put tracing_on 0; took '\|  (vfs_read\(\);|\})' | median; }
near() { within "$1" "$2" $(($3 * 3 / 4)) $(($3 * 5 / 4)); }

put set_graph_function vfs_read
put current_tracer function_graph
raw=$(read_time)
put options/funcgraph-compensate 1
with_children=$(read_time)
within "the longest duration, which a negative one would be" "$(took . | sort -n | tail -n 1)" 1 100000000
put max_graph_depth 1
children_declined=$(read_time)
put max_graph_depth 0
put set_ftrace_filter vfs_read
alone=$(read_time)
echo "vfs_read: $alone ns alone, $with_children with its children, $raw uncompensated"
# Otherwise the next two checks would pass without any compensation.
within "uncompensated" "$raw" $((alone * 3 / 2)) 1000000
near "with its children" "$with_children" "$alone"
near "with children that max_graph_depth turns away" "$children_declined" "$alone"

put set_graph_function ''
put set_ftrace_filter calls_spin
# An interrupt at its end lengthens a spin, so the shortest counts.
fresh
for _ in 1 2 3; do call spin 100; done
put tracing_on 0
within "real work" "$(took calls_spin | sort -n | head -n 1)" 100000 $((100000 + 5000 * slow))
put current_tracer nop

# Another task may take the CPU in a forest, so the shortest counts. Under the checkers even a timer
# interrupt takes longer than the forest, and small ones try to get between two.
trees=$((slow > 1 ? 50 : 3000))
forest_time() {
	put set_ftrace_filter "$1"
	for ((i = 0; i < 10; i++)); do
		put function_profile_enabled 1
		call forest $trees
		put function_profile_enabled 0
		profiled calls_forest 3
		echo
	done | sort -n | head -n 1
}
if [ -e function_profile_enabled ]; then
	alone=$(forest_time calls_forest)
	# What is taken out includes the idle call sites, which here are two of a leaf's few instructions.
	[ "$HOSTTYPE" != aarch64 ] || alone=$((alone - 30))
	near "the profiler, with $((5 * trees)) calls inside" "$(forest_time 'calls_*')" "$alone"
fi
