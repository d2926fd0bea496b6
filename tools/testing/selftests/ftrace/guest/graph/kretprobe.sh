#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kretprobe and fgraph share a call in either order, and can be removed during it.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -d /sys/kernel/debug/kprobes ] || skip "no CONFIG_KPROBES"
returns() { cat /sys/module/calls/parameters/returns; }
graph_first() { put current_tracer function_graph; call probe 1; }
probe_first() { call probe 1; put current_tracer function_graph; }

put set_ftrace_filter 'calls_job calls_nap'
for start in graph_first probe_first; do
	before=$(returns)
	$start
	traced slow 1
	same "$start: the graph" "$(shape trace)" "calls_job() { calls_nap(); }"

	call slow 100000 &
	eventually "the task sleeps" asleep $!
	put current_tracer nop
	kill $!
	wait $!
	same "$start: the sleeper's end" $? 143
	same "$start: returns probed" $(($(returns) - before)) 2
	call probe 0
done
