#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tracing_thresh, with and without funcgraph-tree, and sleep-time.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter 'calls_*'
put tracing_thresh 5000
put current_tracer function_graph

traced slow 20
same "exits alone" "$(drawn)" "    } /* calls_nap */
  } /* calls_job */
} /* calls_slow */"

put options/funcgraph-tree 1
traced slow 20
same "the tree" "$(drawn)" "calls_slow() {
  calls_job() {
    calls_nap();
  }
}"
within "the sleep" "$(took calls_nap)" 20000000 40000000
has "three entries and three exits" '^entries: 6$' per_cpu/cpu0/stats
traced forest 100
has "no record for quick calls" '^entries: 0$' per_cpu/cpu0/stats

# Slow interrupts open the calls that they land in, once.
put tracing_thresh 2
put set_ftrace_filter "calls_* $timer_irq hrtimer_*"
put set_graph_function calls_forest
traced storm 3000
has interrupts "$timer_irq"
same "lines at a wrong depth" "$(misdrawn trace)" ""
put set_graph_function ''

put set_ftrace_filter 'calls_*'
put tracing_thresh 0
traced slow 20
same "every call, once the threshold is 0" "$(count calls_leaf)" 12
put options/sleep-time 0
traced slow 20
within "a sleep without its sleep" "$(took calls_nap)" 100 100000
within "its outermost caller" "$(took '\|  \}')" 100 100000
