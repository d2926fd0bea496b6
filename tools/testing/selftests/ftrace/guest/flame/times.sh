#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Widths are true durations, without sleep and the tracer's cost unless they are asked for.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

# As a real-time task, the command is never preempted.
job=(-l 'calls_*' -g 'calls_spin calls_nap calls_forest' chrt -f 1 sh -c
	"echo 700 >$run/spin; echo 20 >$run/slow; echo 500 >$run/forest")
flame plain.folded "${job[@]}"
flame raw.folded -r -s "${job[@]}"
flame plain.json "${job[@]}"
parse plain.folded raw.folded plain.json

for file in plain.folded raw.folded plain.json; do
	within "work in $file" "$(time_in $file 'sh;calls_spin')" 690000 800000
done
within "a sleep that is left out" "$(time_in plain.folded 'sh;calls_nap')" 0 1000000
within "a sleep" "$(time_in raw.folded 'sh;calls_nap')" 20000000 20000000000
within "a sleep in the timeline" "$(time_in plain.json 'sh;calls_nap')" 19000000 20000000000
if [ -e options/funcgraph-compensate ]; then
	raw=$(time_in raw.folded 'sh;calls_forest')
	within "compensated" "$(time_in plain.folded 'sh;calls_forest')" 1 $((raw / 3))
	within "compensated, in the timeline" "$(time_in plain.json 'sh;calls_forest')" 1 $((raw / 3))
fi

flame storm.svg -r -m 0 -l 'calls_*' -g calls_forest sh -c "echo 2000 >$run/storm"
parse storm.svg
ticks=$(awk -F '\t' '/tick\t/ { sum += $2 } END { print sum }' "$out/storm.svg.stacks")
within "interrupts" "$ticks" 10 10000
same "calls in interrupts" "$(told 'in interrupts')" "$ticks"
same "all calls" "$(told 'calls \(')" $((1 + 5 * 2000 + ticks))
has "a leaf among interrupts" $'^sh;calls_forest;calls_tree;calls_branch;calls_leaf\t4000\t' "$out/storm.svg.stacks"
