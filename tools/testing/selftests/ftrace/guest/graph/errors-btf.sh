#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With BTF, funcgraph-errors ignores functions that return nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e /sys/kernel/btf/calls ] || skip "no BTF for modules"
put set_ftrace_filter 'calls_*'
put current_tracer function_graph
put options/funcgraph-retval 1
traced void 5
same "the stale register" "$(drawn)" "calls_void(); /* = -5 */"

put trace_options 'nofuncgraph-retval funcgraph-errors'
traced void 5
same "a void function" "$(drawn)" ""

unload calls
put set_ftrace_filter ':mod:calls'
load calls
traced void 5
same "one in a module that came later" "$(drawn)" ""
traced attempts 1000
has "a real failure" 'calls_find.* = -28 '

put set_ftrace_filter ''
put set_graph_function do_mkdirat
put options/funcgraph-irqs 0
fresh
mkdir /tmp 2>/dev/null
put tracing_on 0
has "the kernel's own failure" 'filename_create.* = -17 '
lacks "the kernel's void functions" '(putname|path_put|dput|_raw_spin_unlock|__rcu_read_unlock)\b.* = '
