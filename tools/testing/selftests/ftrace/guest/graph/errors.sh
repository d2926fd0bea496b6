#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-errors records only the chain of calls that returned the errno of a root call.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"

# The cases of calls_fail().
handled=0 translated=1 cleaned_up=2 fallen_back=3 passed_on=4 after_a_nap=5 under_ticks=6 deep=10
relayed="calls_fail() {
  calls_relay() {
    calls_refuse(); /*$ret-5 EIO */
  } /* calls_relay$ret-5 EIO */
} /* calls_fail$ret-5 EIO */"

put set_ftrace_filter 'calls_*'
put set_graph_function 'calls_fail calls_attempts'
put current_tracer function_graph
put options/funcgraph-errors 1

traced attempts 1000
has "a failure that the root got over" '^entries: 0$' per_cpu/cpu0/stats
traced fail $handled
has "one that it handled" '^entries: 0$' per_cpu/cpu0/stats
traced fail $translated
same "an errno in place of another" "$(drawn)" "calls_fail(); /*$ret-16 EBUSY */"
for how in $cleaned_up $fallen_back $passed_on $after_a_nap; do
	traced fail "$how"
	same "case $how" "$(drawn)" "$relayed"
	has "nothing else in the ring buffer" '^entries: 6$' per_cpu/cpu0/stats
done
within "the root, with its nap" "$(took "calls_fail.*$ret")" 20000000 20000000000
(($(took "calls_relay.*$ret") <= $(took "calls_fail.*$ret") - 20000000)) || fail "the nap counts for a callee"

put tracing_thresh 19000
fresh
call fail $after_a_nap
same "a slow root keeps its quick cause" "$(drawn)" "$relayed"
put tracing_thresh 10000000
traced fail $after_a_nap
same "a quick root" "$(drawn)" ""
put tracing_thresh 0

put max_graph_depth 2
traced fail $cleaned_up
same "two levels" "$(shape trace)" "calls_fail() { calls_relay(); /*$ret-5 EIO */ } /* calls_fail$ret-5 EIO */"
put max_graph_depth 0
put set_graph_notrace calls_relay
traced fail $cleaned_up
same "set_graph_notrace" "$(drawn)" "calls_fail(); /*$ret-5 EIO */"
put set_graph_notrace ''

# Two instances hold back the same calls, for roots of their own.
mkdir instances/second
put instances/second/set_ftrace_filter 'calls_*'
put instances/second/set_graph_function calls_relay
put instances/second/options/funcgraph-errors 1
put instances/second/current_tracer function_graph
traced fail $fallen_back
same "the first user" "$(drawn)" "$relayed"
same "the second" "$(shape instances/second/trace)" \
	"calls_relay() { calls_refuse(); /*$ret-5 EIO */ } /* calls_relay$ret-5 EIO */"
rmdir instances/second

# The interrupts fail with the errno that the root is going to return.
put /sys/module/calls/parameters/ticks_fail 1
put set_ftrace_filter 'calls_fail calls_relay calls_refuse'
traced fail $under_ticks
same "under interrupts" "$(drawn)" "calls_fail(); /*$ret-62 ETIME */"
put set_graph_function 'calls_fail calls_relay'
traced fail $under_ticks
has "a root in an interrupt" '\|  calls_relay \[calls\]\(\) \{$'
same "its causes" "$(count '\|    calls_refuse.* ETIME ')" "$(count '\|  calls_relay')"
has "the root that it interrupted" '\|  calls_fail \[calls\]\(\); '

put set_ftrace_filter 'calls_*'
traced fail $((deep + 92))
same "a full log" "$(count calls_sink)" $((2 * 92 - 1))
lacks "a full log" overruns
traced fail $((deep + 96))
has "one that overflows" '^# overruns: 4 calls '

put options/funcgraph-errors 0
traced fail $translated
has "every call again" 'calls_leaf'
