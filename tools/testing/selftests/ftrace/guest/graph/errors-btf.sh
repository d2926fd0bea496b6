#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With BTF, funcgraph-errors ignores functions that return nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
needs KPROBE_EVENTS
put set_ftrace_filter 'debugfs_remove filename_create'
put set_graph_function 'debugfs_remove filename_create'
put set_ftrace_pid $$
[ "$HOSTTYPE" = x86_64 ] && register=%ax || register=%x0
add dynamic_events "r:stale debugfs_remove left=$register:s32"
put events/kprobes/stale/enable 1
traced stale 77
has "the stale register" ' left=-[0-9]{1,3}$'
put events/kprobes/stale/enable 0

put options/funcgraph-errors 1
put current_tracer function_graph
traced stale 77
lacks "a void function" debugfs_remove

put set_ftrace_pid ''
fresh
mkdir /tmp 2>/dev/null
has "a real failure" "filename_create.*$ret-17 "
