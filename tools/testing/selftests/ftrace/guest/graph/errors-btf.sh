#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With BTF, funcgraph-errors ignores functions that return nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
put set_ftrace_filter 'debugfs_remove filename_create'
put set_graph_function 'debugfs_remove filename_create'
put set_ftrace_pid $$
put options/funcgraph-retval 1
put current_tracer function_graph
traced stale 77
has "the stale register" "debugfs_remove\(\); /\*$ret-[0-9]{1,3} "

put trace_options 'nofuncgraph-retval funcgraph-errors'
traced stale 77
lacks "a void function" debugfs_remove

put set_ftrace_pid ''
fresh
mkdir /tmp 2>/dev/null
has "a real failure" "filename_create.*$ret-17 "
