#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The text of function_graph, under each of its options.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

line() { grep -a -m1 -- "$1" trace | sed -E 's/[0-9]/9/g'; }
under() { put trace_options "$1"; }

put set_ftrace_filter 'calls_tree calls_branch calls_leaf'
put current_tracer function_graph
traced tree 5
same header "$(grep '^#' trace)" "# tracer: function_graph
#
# CPU  DURATION                  FUNCTION CALLS
# |     |   |                     |   |   |   |"
same tree "$(drawn)" "calls_tree() {
  calls_branch() {
    calls_leaf();
    calls_leaf();
  }
  calls_leaf();
}"
same "an opening line" "$(line calls_tree)" " 9)               |  calls_tree [calls]() {"
has "a leaf" '^ 0\) [ +!#*@$] [0-9.]{5,8} us {1,4}\|    calls_leaf \[calls\]\(\);$'
same "one place for the bar" "$(records | awk '{ print index($0, "|") }' | sort -u)" 19

under funcgraph-tail
same funcgraph-tail "$(drawn | tail -n 1)" "} /* calls_tree */"
under 'nofuncgraph-tail funcgraph-overrun'
same funcgraph-overrun "$(count '^ \(Overruns: 0\)$')" 2
under 'nofuncgraph-overrun funcgraph-proc'
has funcgraph-proc "^ 0\) +[^ ]{1,7}-$$ +\| {15}\|  calls_tree"
has "its header" '^# CPU  TASK/PID         DURATION {18}FUNCTION CALLS$'
under 'nofuncgraph-proc funcgraph-abstime'
has funcgraph-abstime '^[ 0-9]{5}\.[0-9]{6} \|   0\) {15}\|  calls_tree'
under 'nofuncgraph-abstime latency-format'
has latency-format '^ 0\)  [.a-zA-Z0-9]{5} \| {15}\|  calls_tree'
has "its header" '^# CPU\|\|\|\|     DURATION'
under 'nolatency-format nofuncgraph-cpu'
same nofuncgraph-cpu "$(line calls_tree)" "              |  calls_tree [calls]() {"
under 'funcgraph-cpu nofuncgraph-duration'
same nofuncgraph-duration "$(line calls_branch)" " 9)   calls_branch [calls]() {"
under 'funcgraph-duration nocontext-info'
same nocontext-info "$(line calls_branch)" "  calls_branch [calls]() {"
under context-info

cp trace /tmp/browsed
timeout $((20 * slow)) cat trace_pipe >/tmp/consumed || fail "the pipe did not end"
same trace_pipe "$(</tmp/consumed)" "$(records /tmp/browsed)"

put set_ftrace_filter 'ksys_write vfs_write'
put set_ftrace_pid $$
fresh
put trace_marker hello
put tracing_on 0
same "a marker" "$(drawn | grep -B2 -A2 hello)" "ksys_write() {
  vfs_write() {
    /* hello */
  }
}"
