#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ftrace-flame rebuilds whole stacks after overwriting, from exits alone, and across CPUs.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

stat_of() { awk -v name="$1:" '$1 == name { sum += $2 } END { print sum }' per_cpu/cpu*/stats; }

put set_ftrace_filter 'calls_forest calls_tree calls_branch calls_leaf calls_job calls_nap'
put buffer_size_kb 16
put current_tracer function_graph
call forest 1000
lost=$(stat_of overrun)
within "the records, kept or not" $((lost + $(stat_of entries))) 10002 10002
before=$(settings)
flame overwritten.svg -m 0
same "the settings" "$(settings)" "$before"
same "lost records" "$(told 'records lost')" "$lost"
within "calls whose entry was overwritten" "$(told 'without an entry')" 1 4
has "the picture's heading" ">$lost records lost, 0 calls unfinished" "$out/overwritten.svg"

put set_graph_function calls_job
call slow 100000 &
eventually "a task sleeps" asleep $!
taskset -pc 1 $! >/dev/null
kill -STOP $!
eventually "it has finished the call elsewhere" grep -q '^State:.T' /proc/$!/status
call slow 100000 &
eventually "another sleeps" asleep $!
flame moved.json
has "the summary" ': 19 calls \(0 in interrupts\), 2 tasks, 1 migration;' "$said"
has "the summary" ': 0 records lost, 2 calls unfinished, 0 without an entry$' "$said"
# shellcheck disable=SC2046
kill -KILL $(jobs -p)
wait 2>/dev/null
put current_tracer nop
put set_graph_function ''

mkdir instances/exits
put instances/exits/set_ftrace_filter 'calls_job calls_nap'
put tracing_thresh 5000
put instances/exits/current_tracer function_graph
call slow 10
flame exits.svg -i exits
same "calls without an entry" "$(told 'without an entry')" 2

parse overwritten.svg moved.json exits.svg
same "stacks after overwriting" \
	"$(grep -vF '[lost]' "$out/overwritten.svg.stacks" | cut -f 1 | sed 's/calls_//g' | xargs)" \
	"bash bash;forest bash;forest;tree bash;forest;tree;branch bash;forest;tree;branch;leaf bash;forest;tree;leaf"
has "the time of the lost calls" '^bash;calls_forest;\[lost\]' "$out/overwritten.svg.stacks"
same "stacks of the task that moved, and of the one that sleeps" "$(stacks moved.json)" \
	"bash;job=2 bash;job;nap=2 bash;job;tree=3 bash;job;tree;branch=3 bash;job;tree;branch;leaf=6 bash;job;tree;leaf=3 "
same "stacks from exits alone" "$(stacks exits.svg)" "bash=0 bash;job=1 bash;job;nap=1 "
