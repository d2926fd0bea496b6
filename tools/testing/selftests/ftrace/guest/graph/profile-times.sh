#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The profiler's times are those that the calls are known to take.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

needs FUNCTION_PROFILER
spins() { call spin 2000; call spin 4000; call spin 6000; }

# As a real-time task, the test is never preempted. Only an interrupt can lengthen a spin.
chrt -f -p 1 $$ || fail "cannot become a real-time task"
put set_ftrace_filter 'calls_*'
profile spins
within "total time" "$(profiled calls_spin 3)" 12000 $((12000 + 60 * slow))
within average "$(profiled calls_spin 5)" 4000 $((4000 + 20 * slow))
within "variance in us^2" "$(profiled calls_spin 7)" $((4000000 - 40000 * slow)) $((4000000 + 40000 * slow))

# The timer wheel rounds a sleep of this length up by as much as 8 ticks and one, 36 ms.
profile call slow 300
within "a sleep" "$(profiled calls_nap 3)" 300000 340000
within "what its caller adds" $(($(profiled calls_slow 3) - $(profiled calls_nap 3))) 0 $((30 * slow))
put options/graph-time 0
profile call slow 300
within "the caller's own time" "$(profiled calls_slow 3)" 0 $((20 * slow))
within "the sleep's" "$(profiled calls_nap 3)" 300000 340000
put options/sleep-time 0
profile call slow 300
within "without sleep-time" "$(profiled calls_nap 3)" 1 $((50 * slow))
put options/sleep-time 1

put tracing_thresh 200000
profile call slow 300
same "above tracing_thresh" "$(awk 'NR > 2 { print $1 }' trace_stat/function* | grep calls_)" calls_nap
