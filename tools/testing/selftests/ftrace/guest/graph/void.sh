#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With BTF, funcgraph-retval shows no value for a function that returns nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

needs DEBUG_INFO_BTF FUNCTION_GRAPH_RETVAL
put set_ftrace_filter 'debugfs_remove check_kill_permission'
put options/funcgraph-retval 1
put current_tracer function_graph
call stale 5
pokes 1
has "a leaf that returns nothing" '\|  debugfs_remove\(\);$'
has "one that returns a value" "check_kill_permission\(\); /\*${ret}0x0 \*/"

put set_graph_function exit_files
put set_ftrace_filter ''
put options/funcgraph-tail 1
(:)
has "a caller that returns nothing" '\} /\* exit_files \*/$'
