#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With BTF, funcgraph-errors ignores functions of modules that return nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e /sys/kernel/btf/calls ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF_MODULES"
put set_graph_function 'calls_void calls_find'
put set_ftrace_filter 'calls_*'
put current_tracer function_graph
put options/funcgraph-retval 1
traced void 5
same "the stale register, which is no value" "$(drawn)" "calls_void();"

put trace_options 'nofuncgraph-retval funcgraph-errors'
traced void 5
same "a void function" "$(drawn)" ""

unload calls
put set_ftrace_filter ':mod:calls'
put set_graph_function 'calls_void:mod:calls calls_fail:mod:calls'
load calls
traced void 5
same "one in a module that came later" "$(drawn)" ""
traced fail 4
has "a real failure" "calls_refuse.*$ret-5 EIO "
