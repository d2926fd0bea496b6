#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-retaddr names the caller, in each instance that traces the call.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter 'calls_tree calls_branch calls_leaf'
put current_tracer function_graph
put options/funcgraph-retaddr 1
traced tree 1
has "a call that calls" "calls_branch \[calls\]\(\) \{ /\* $(from calls_tree) \*/\$"
has "a leaf" "calls_leaf \[calls\]\(\); /\* $(from calls_branch) \*/\$"
same "the same graph" "$(drawn | sed 's, /\*.*,,' | xargs)" "$TREE"

# The second user of a call finds the return trampoline's address where the caller's was.
mkdir instances/second
put instances/second/set_ftrace_filter calls_branch
put instances/second/options/funcgraph-retaddr 1
put instances/second/current_tracer function_graph
traced tree 1
has "the first user" "calls_branch.* $(from calls_tree) "
has "the second" "calls_branch.* $(from calls_tree) " instances/second/trace
rmdir instances/second
