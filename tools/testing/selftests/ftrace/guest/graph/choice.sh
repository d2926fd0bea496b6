#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_graph_function, set_graph_notrace, max_graph_depth and the pid filter.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter 'calls_* ksys_write vfs_write'
put current_tracer function_graph

put set_graph_function calls_branch
traced forest 1
same "one root" "$(shape trace)" "calls_branch() { calls_leaf(); calls_leaf(); }"
add set_graph_function calls_tree
traced forest 1
same "a root inside a root" "$(shape trace)" "$TREE"

put set_graph_notrace calls_branch
traced forest 1
same set_graph_notrace "$(shape trace)" "calls_tree() { calls_leaf(); }"
put set_graph_notrace calls_forest
traced forest 1
same "a root inside set_graph_notrace" "$(shape trace)" ""
put set_graph_notrace ''

put max_graph_depth 2
traced forest 1
same "depth counts from the root" "$(shape trace)" "calls_tree() { calls_branch(); calls_leaf(); }"
put max_graph_depth 0

put set_ftrace_notrace_pid $$
traced forest 1
same "a task that is left out" "$(shape trace)" ""
put set_ftrace_notrace_pid ''

refused set_graph_function calls_tere EINVAL
refused set_graph_notrace calls_tere EINVAL
refused max_graph_depth -1 EINVAL
refused tracing_thresh 1ms EINVAL

# The root is the very call that writes tracing_on.
put set_graph_function vfs_write
put set_ftrace_filter 'vfs_write rw_verify_area vfs_read check_kill_permission'
put set_ftrace_pid $$
for _ in 1 2 3; do
	put tracing_on 0
	pokes 1
	put tracing_on 1
	pokes 1
	read -r _ </proc/uptime
done
put tracing_on 0
has "the root" 'vfs_write'
lacks "calls outside it, after tracing_on changed inside" 'vfs_read|check_kill_permission'

# A task that sleeps inside the old root is outside the new one.
put set_ftrace_pid ''
put set_ftrace_filter 'calls_*'
put set_graph_function calls_slow
fresh
call slow 100000 &
eventually "the task sleeps" asleep $!
put set_graph_function calls_spin
fresh
kill $!
wait
same "the rest of the old root" "$(shape trace)" ""
