#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each instance has its own graph settings, and follows the top level until it sets them.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

needs FUNCTION_PROFILER
on_all() { for i in . instances/{a,b}; do put "$i/$1" "$2"; done; }
run() { on_all trace ''; call forest 1; }

mkdir instances/{a,b} || fail "no instances"
on_all set_ftrace_filter 'calls_*'
on_all options/funcgraph-irqs 0
put set_graph_function calls_tree
put instances/a/set_graph_function calls_branch
on_all current_tracer function_graph
put function_profile_enabled 1

run
same "the top level" "$(shape trace)" "$TREE"
same "a's own root" "$(shape instances/a/trace)" "calls_branch() { calls_leaf(); calls_leaf(); }"
same "b follows" "$(shape instances/b/trace)" "$TREE"
same "the profiler, beside all three" "$(profiled calls_leaf 2)" 3

put max_graph_depth 1
put instances/b/max_graph_depth 2
put instances/b/set_graph_notrace calls_leaf
run
same "the top level's depth" "$(shape trace)" "calls_tree();"
same "a follows it" "$(shape instances/a/trace)" "calls_branch();"
same "b has its own" "$(shape instances/b/trace)" "calls_tree() { calls_branch(); }"
same "a shows what it set, not what it follows" "$(<instances/a/max_graph_depth)" 0

put instances/a/set_graph_function ''
run
same "a follows again" "$(shape instances/a/trace)" "calls_tree();"
rmdir instances/{a,b} || fail "cannot remove running instances"

# The top level and the profiler are two of the 32 users.
put set_graph_function ''
for i in {1..31}; do
	mkdir "instances/$i"
	put "instances/$i/buffer_size_kb" 8
	put "instances/$i/set_ftrace_filter" calls_leaf
	((i == 31)) || put "instances/$i/current_tracer" function_graph
done
same "one user too many" "$(writes --truncate instances/31/current_tracer function_graph)" ENOSPC
has "the reason" '32 users' instances/31/error_log
call tail 1
same "the last user's view" "$(shape instances/30/trace)" "calls_leaf();"
