#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-retval shows what calls return, and tail calls unwind in order.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-retval ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
put set_ftrace_filter 'calls_tail calls_hop calls_leaf calls_find calls_create'
put current_tracer function_graph
put options/funcgraph-retval 1

traced tail 253
same "tail calls" "$(drawn)" "calls_tail() {
  calls_hop() {
    calls_leaf(); /*${ret}0xff */
  } /* calls_hop${ret}0xff */
} /* calls_tail${ret}0xff */"

traced attempts 701
same "errors, as a pointer and as an int" "$(drawn | tail -n 2)" "  calls_find(); /*$ret-28 */
} /* calls_create$ret-28 */"
put options/funcgraph-retval-hex 1
has "the pointer in hex" "calls_find.*${ret}0xffffffffffffffe4 "
has "the int in hex" "calls_create.*${ret}0x(ffffffff)?ffffffe4 "
