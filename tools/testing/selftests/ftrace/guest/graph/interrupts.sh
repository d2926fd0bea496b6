#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Interrupts are marked, and drawn at their true depth wherever they land.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put buffer_size_kb 16384
put set_ftrace_filter "calls_* $timer_irq"
put set_graph_function calls_forest
put current_tracer function_graph
traced storm 12000
cp trace /tmp/graph

ticks=$(count calls_tick /tmp/graph)
within interrupts "$ticks" 200 5000
same "lines at a wrong depth" "$(misdrawn /tmp/graph)" ""
same "calls of the task" "$(count calls_leaf /tmp/graph)" 36000
within "depths that were hit" "$(drawn /tmp/graph | grep calls_tick | sort -u | wc -l)" 4 4
handlers=$(count "$timer_irq\(" /tmp/graph)
same "opening markers" "$(grep -A1 '^ 0)   ==========> |$' /tmp/graph | count "$timer_irq" -)" "$handlers"
same "closing markers" "$(count '^ 0\)   <========== \|$' /tmp/graph)" "$handlers"

put options/funcgraph-irqs 0
lacks "interrupts that were recorded before" "calls_tick|=====|$timer_irq"
traced storm 1000
put options/funcgraph-irqs 1
lacks "interrupts, with funcgraph-irqs off" "calls_tick|=====|$timer_irq"
same "calls of the task" "$(count calls_leaf)" 3000

put options/funcgraph-irqs 0
put set_graph_function calls_tick
traced storm 30000
has "a root in an interrupt" calls_tick
