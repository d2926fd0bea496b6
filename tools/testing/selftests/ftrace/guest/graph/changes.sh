#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The options that delay the recording of calls can be changed while tasks are inside those calls.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e options/funcgraph-args ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
cleaned_up=2 after_a_nap=5

mkdir instances/second
for at in . instances/second; do
	put $at/set_ftrace_filter 'calls_*'
	put $at/set_graph_function calls_fail
	put $at/options/funcgraph-tree 1
	put $at/current_tracer function_graph
done
put tracing_thresh 1000

for _ in 1 2 3; do
	(pin $(($(nproc --all) - 1)); while :; do call fail $after_a_nap; sleep 0; done) &
done
for change in args errors noerrors errors noargs noerrors errors; do
	for at in . instances/second; do
		put $at/trace_options "${change%%[ae]*}funcgraph-${change#no}"
	done
	put set_graph_function calls_fail
done
# shellcheck disable=SC2046 # One word for each.
kill $(jobs -p)
wait

put tracing_thresh 0
: >instances/second/trace
traced fail $cleaned_up
for file in trace instances/second/trace; do
	same "$file afterwards" "$(drawn $file | grep -o 'calls_[a-z]*(' | xargs)" \
		"calls_fail( calls_relay( calls_refuse("
	lacks "$file afterwards" overruns $file
done
