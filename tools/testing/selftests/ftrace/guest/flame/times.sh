#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Widths are true durations, without sleep and the tracer's cost unless they are asked for.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

# As a real-time task, the command is never preempted. No tick falls into a masked forest.
job=(-l 'calls_*' -g 'calls_spin calls_nap calls_forest' chrt -f 1 sh -c
	"echo 700 >$run/spin; echo 20 >$run/slow; echo 500 >$run/masked")
flame plain.folded "${job[@]}"
flame raw.folded -r -s "${job[@]}"
flame plain.json "${job[@]}"
parse plain.folded raw.folded plain.json

# The forest's true time is that which it takes with none of its callees traced.
put set_ftrace_filter calls_forest
put current_tracer function_graph
fresh
chrt -f 1 sh -c "for i in 1 2 3; do echo 500 >$run/masked; done"
true=$(took calls_forest | sort -n | head -n 1)
put current_tracer nop
put set_ftrace_filter ''

for file in plain.folded raw.folded plain.json; do
	within "work in $file" "$(time_in $file 'sh;calls_spin')" 699000 $((700000 + 15000 * slow))
done
within "a sleep that is left out" "$(time_in plain.folded 'sh;calls_nap')" 500 $((slow > 1 ? 1000000 : 50000))
# A sleep ends at a tick, and so up to 10 ms late.
within "a sleep" "$(time_in raw.folded 'sh;calls_nap')" 20000000 30100000
within "a sleep in the timeline" "$(time_in plain.json 'sh;calls_nap')" 20000000 30100000
within "with the tracer's cost" "$(time_in raw.folded 'sh;calls_forest')" $((true * 10)) $((true * 100 * slow))
# What is taken out includes each callee's idle call site, and under IBT its endbr64.
true=$((true - 2500))
! configured X86_KERNEL_IBT || true=$((true - 2500))
for file in plain.folded plain.json; do
	within "compensated, in $file" "$(time_in $file 'sh;calls_forest')" $((true * 2 / 3)) $((true * 3 / 2))
done

flame storm.svg -r -m 0 -l 'calls_*' -g calls_forest sh -c "echo 2000 >$run/storm"
parse storm.svg
ticks=$(awk -F '\t' '/tick\t/ { sum += $2 } END { print sum }' "$out/storm.svg.stacks")
# The timer comes every 40 to 47 us.
storm=$(time_in storm.svg 'sh;calls_forest')
within "interrupts" "$ticks" $((storm / 47000 - 1)) $((storm / 40000 + 2))
same "calls in interrupts" "$(told 'in interrupts')" "$ticks"
same "all calls" "$(told 'calls \(')" $((1 + 5 * 2000 + ticks))
has "a leaf among interrupts" $'^sh;calls_forest;calls_tree;calls_branch;calls_leaf\t4000\t' "$out/storm.svg.stacks"
