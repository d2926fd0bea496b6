#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-errors keeps the calls that failed, under their callers.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
put set_ftrace_filter 'calls_*'
put options/funcgraph-errors 1
put current_tracer function_graph

traced attempts 1000
same "one failure in a thousand" "$(drawn)" "calls_attempts() {
  calls_create() {
    calls_find(); /* = -28 */
  } /* calls_create = -28 */
} /* calls_attempts = 0x0 */"
has "nothing else in the ring" '^entries: 6$' per_cpu/cpu0/stats

mkdir /tmp/taken
put set_ftrace_filter 'do_mkdirat filename_create vfs_mkdir'
fresh
mkdir /tmp/{1..50} /tmp/taken /tmp/{51..99} 2>/dev/null
put tracing_on 0
same mkdir "$(drawn)" "do_mkdirat() {
  filename_create(); /* = -17 */
} /* do_mkdirat = -17 */"
