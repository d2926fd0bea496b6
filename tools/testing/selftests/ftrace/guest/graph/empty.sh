#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The header says why a graph is empty, and each instance has its own tracing_thresh.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter calls_leaf
put set_graph_function calls_tree
put current_tracer function_graph
has "a root outside the filter" '^# no calls: set_ftrace_filter leaves out the functions in set_graph_function$'
put set_ftrace_filter 'calls_*'
lacks "a root that is traced" '^# no calls'
put set_ftrace_notrace calls_tree
has "a root that is never traced" '^# no calls: set_ftrace_notrace '
add set_graph_function calls_slow
lacks "one of two" '^# no calls'
call tree 1
call slow 1
put set_graph_function calls_tree
has "a graph that has calls from before" '^# no further calls: set_ftrace_notrace '
put set_ftrace_notrace ''
put set_graph_function ''

put tracing_thresh 900000
traced tree 1
has "a threshold" '^# no calls: .* tracing_thresh, 900000 us'

mkdir instances/{follows,own}
for in in instances/{follows,own}; do
	put "$in/set_ftrace_filter" 'calls_*'
	put "$in/current_tracer" function_graph
done
thresholds() { cat {.,instances/follows,instances/own}/tracing_thresh | xargs; }
same "new instances" "$(thresholds)" '900000 900000 900000'
put instances/own/tracing_thresh 0
put tracing_thresh 800000
same "after both were set" "$(thresholds)" '800000 800000 0'
(cd instances/own && refused tracing_thresh soon EINVAL)
call tree 1
same "the instance that follows" "$(shape instances/follows/trace)" ''
same "the one that does not" "$(shape instances/own/trace)" "$TREE"
put tracing_thresh 0
call tree 1
same "the first, once the top level has none" "$(shape instances/follows/trace)" "$TREE"

put tracing_thresh 7
put instances/own/reset 1
same "after a reset of the instance" "$(thresholds)" '7 7 7'
