#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A trace.dat gives the calls and waits that were recorded, however that was done.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

ms=1000000
job="echo 7 >$run/forest; echo 30 >$run/slow"
nap='sh;calls_slow;calls_job;calls_nap'
switches=(-e sched_switch -e sched_wakeup)

# record FILE OPTION...: record $job. trace-cmd leaves its settings behind.
record() {
	(cd "$out" && trace-cmd record -o "$1" "${@:2}" -p function_graph -l 'calls_forest' -l calls_tree \
		-l calls_leaf -l calls_slow -l calls_job -l calls_nap -F chrt -f 1 sh -c "$job") &>"$said" ||
		fail "trace-cmd record $*: $(<"$said")"
	put current_tracer nop
	put options/sleep-time 1
	put trace_clock local
}

# draw NAME OPTION...: draw NAME.dat into NAME.svg, and check what all recordings share.
draw() {
	flame "$1.svg" -m 0 --input "$out/$1.dat" "${@:2}"
	parse "$1.svg"
	has "the calls of $1" $'^sh;calls_forest;calls_tree;calls_leaf\t21\t' "$out/$1.svg.stacks"
	has "the summary of $1" ': 0 records lost, 0 calls unfinished, 0 without an entry$' "$said"
}

# refuses REGEX ARGUMENT...
refuses() {
	ftrace-flame -o "$out/none" "${@:2}" 2>"$said"
	same "the status of '${*:2}'" $? 125
	has "the cause" "^ftrace-flame: .*$1" "$said"
	same "lines for '${*:2}'" "$(count '' "$said")" 1
	[ ! -e "$out/none" ] || fail "'${*:2}' left a file"
}

record waits.dat "${switches[@]}"
draw waits
has "the kind of time" "elapsed time, with the tracer's cost" "$said"
within "asleep" "$(time_in waits.svg "$nap;[asleep]")" $((29 * ms)) $((40 * ms))
flame waits.json -I "$out/waits.dat"
parse waits.json
within "asleep in the timeline" "$(time_in waits.json "$nap;[asleep]")" $((29 * ms)) $((40 * ms))

# It needs neither root nor tracefs.
cp "$PROGRAMS/ftrace-flame" "$out/"
chmod -R a+rX "$out"
setpriv --reuid 65534 --regid 65534 --clear-groups "$out/ftrace-flame" -I "$out/waits.dat" --top 2 \
	>"$out/top" || fail "an ordinary user cannot read the file"
within "asleep in the table" "$(cell top calls_nap -1)" $((29 * ms)) $((40 * ms))
has "the rest of the table" '^# and 4 more$' "$out/top"

record old.dat --file-version 6 --compression none
draw old
has "advice" 'record with -e sched_switch' "$said"
within "a sleep that is not told apart" "$(time_in old.svg "$nap")" $((29 * ms)) $((40 * ms))

record awake.dat "${switches[@]}" -O nosleep-time
draw awake
has "the kind of time" "time on the CPU, with the tracer's cost" "$said"
lacks "a wait that is not part of the durations" 'asleep|runnable' "$out/awake.svg.stacks"

# Every call sleeps, so no duration fits its timestamps.
(cd "$out" && trace-cmd record -o naps.dat -O nosleep-time -p function_graph -l calls_nap \
	-F sh -c "for ms in 5 40 10 80; do echo \$ms >$run/slow; done") &>"$said" || fail "$(<"$said")"
put current_tracer nop
put options/sleep-time 1
flame naps.json -I "$out/naps.dat"
has "the kind of time" "4 calls .*; time on the CPU" "$said"

if [ -e options/funcgraph-compensate ]; then
	record lean.dat -O funcgraph-compensate
	put options/funcgraph-compensate 0
	draw lean
	has "the kind of time" "elapsed time, without the tracer's cost" "$said"
fi

record counter.dat "${switches[@]}" -C counter
draw counter
lacks "a wait in ticks of a counter" 'asleep|runnable' "$out/counter.svg.stacks"
refuses 'a timeline needs nanoseconds' -f json -I "$out/counter.dat"

record instance.dat -B second
draw instance
has "which buffer" 'reading the instance second' "$said"
draw instance -i second
refuses 'has no instance third' -I "$out/instance.dat" -i third

put set_ftrace_pid ''
put set_ftrace_filter 'calls_forest calls_tree calls_leaf'
put buffer_size_kb 16
put current_tracer function_graph
traced forest 1000
lost=$(awk '$1 == "overrun:" { print $2 }' per_cpu/cpu0/stats)
(cd "$out" && trace-cmd extract -o lossy.dat) &>"$said" || fail "trace-cmd extract: $(<"$said")"
flame lossy.folded -q -I "$out/lossy.dat"
has "a loss, even with -q" ": ($lost records|at least 1 record) lost" "$said"
has "whole stacks after it" '^bash;calls_forest;calls_tree;calls_leaf ' "$out/lossy.folded"

put current_tracer nop
(cd "$out" && trace-cmd record -o events.dat -e sched_switch sleep 0.01) &>"$said" || fail "$(<"$said")"
refuses 'events.dat holds no calls' -I "$out/events.dat"
refuses 'is not a trace.dat' -I "$0"
refuses 'must be a regular file' -I "$out"
refuses 'No such file' -I "$out/absent"
for file in waits old; do
	for bytes in -3000 33; do
		head -c $bytes "$out/$file.dat" >"$out/short.dat"
		refuses 'is cut short' -I "$out/short.dat"
	done
done
refuses 'both the input and the output' -I "$out/old.dat" -o "$out/./old.dat"
