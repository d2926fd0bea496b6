#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A result that only looks like an errno is not a failure, and a marker's line ending
# is left out of its comment.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
: >/tmp/sparse
put set_ftrace_filter "${sys}lseek ${sys}mkdir*"
put options/funcgraph-errors 1
put current_tracer function_graph
dd if=/dev/zero of=/tmp/sparse bs=1 count=0 seek=$((0xfffffffe)) conv=notrunc status=none
mkdir /tmp/no/such 2>/dev/null
printf 'dos\r\n' >trace_marker
put tracing_on 0
has "a failure" "$ret-2 ENOENT"
lacks "a seek to 0xfffffffe" 'lseek.*ENOENT'
has "a marker that ends in CRLF" '/\* dos \*/$'
