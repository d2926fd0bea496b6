#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pm-graph's bootgraph draws the calls of the boot. The options are those that it asks for.
# boot: APPEND="initcall_debug log_buf_len=32M trace_buf_size=16384K trace_clock=global trace_options=nooverwrite,funcgraph-abstime,funcgraph-cpu,funcgraph-duration,funcgraph-proc,funcgraph-tail,nofuncgraph-overhead,context-info,graph-time ftrace=function_graph ftrace_graph_max_depth=2 ftrace_graph_filter=do_one_initcall"
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

# It takes the lack of /sys/power/state for a lack of rights.
needs SUSPEND
[ -e "$pm_graph/bootgraph.py" ] || skip "pm-graph comes from the kernel's source, which is not at hand"
run python3 -B "$pm_graph/bootgraph.py" -callgraph -verbose -o boot -result result
has "its result" '^result: pass$' result
lacks "its checks" 'Sanity check failed' out
has "a call graph" 'inet_init.*\([0-9.]+ ms @ [0-9.]+ to [0-9.]+\)' boot/*.html
within "initcalls that have one" "$(count '<article id=' boot/*.html)" 100 10000
