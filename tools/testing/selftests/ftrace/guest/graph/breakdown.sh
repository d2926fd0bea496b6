#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-breakdown splits a duration into parts that are within 5% of known causes, and add up.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

load waits
# Checkers make a context switch and the work of ksoftirqd dear, and neither is among the known causes.
unit=$((slow > 1 ? 40000 : 4000))

# The work lasts by the clock, so it runs where no ordinary task can take a part of that time.
run() {
	fresh
	chrt -f 1 sh -c "echo $unit >/sys/module/waits/parameters/run" || fail "the calls were not made"
	put tracing_on 0
}

# parts FUNCTION [FILE]: in microseconds, its cpu, runnable, asleep and irq.
parts() {
	sed -nE "s/.* $1\b.* \/\* cpu=([0-9]+)\.[0-9]{3} runnable=([0-9]+)\.[0-9]{3} asleep=([0-9]+)\.[0-9]{3} irq=([0-9]+)\.[0-9]{3} \*\/\$/\1 \2 \3 \4/p" "${2:-trace}"
}

# expect WHAT FUNCTION UNITS...: each part is within 5% of so many units, or of one for 0.
expect() {
	local got i names=(cpu runnable asleep irq) units=("${@:3}")

	read -ra got < <(parts "$2")
	for i in 0 1 2 3; do
		within "$1, ${names[i]} of $2"$'\n'"$(records)" "${got[i]:-}" $((units[i] * unit * 95 / 100)) \
			$((units[i] ? units[i] * unit * 105 / 100 : unit * 5 / 100))
	done
}

# The lines whose parts do not add up to the duration, as far as that has digits.
wrong_sums() {
	awk '/ cpu=/ && match($0, /[0-9.]+ us/) {
		rest = substr($0, RSTART, RLENGTH - 3); step = 10 ^ (index(rest, ".") - length(rest))
		for (i = 1; i <= NF; i++) if (split($i, pair, "=") == 2 && pair[1] ~ /^(cpu|runnable|asleep|irq)$/) rest -= pair[2]
		if (rest > 0.0005 || rest < 0.0005 - step) print }' trace
}

expect_all() {
	run
	# On PREEMPT_RT a soft timer runs in a thread.
	if ! configured PREEMPT_RT; then
		expect "$1" waits_interrupted 1 0 0 2
		expect "$1" waits_all 3 4 1 2
	fi
	expect "$1" waits_preempted 1 2 0 0
	expect "$1" waits_asleep 1 2 1 0
	same "$1, wrong sums" "$(wrong_sums)" ''
	has "$1, who took the CPU" '/\* CPU taken by hog-[0-9]+ \*/$' <(grep -A1 'waits_preempted.* cpu=' trace)
	has "$1, who woke it" '/\* woken by waker-[0-9]+, CPU taken by waker-[0-9]+ \*/$' <(grep -A1 'waits_asleep.* cpu=' trace)
}

put set_ftrace_filter 'waits_*'
put current_tracer function_graph
put options/funcgraph-tail 1
run
lacks "without the option" ' cpu='

put options/funcgraph-breakdown 1
expect_all "the graph"
has "a call that had the CPU to itself" 'waits_undisturbed( \[waits\])?\(\);$'
if command -v trace-cmd >/dev/null; then
	trace-cmd extract -o /tmp/breakdown.dat &>/dev/null
	trace-cmd report /tmp/breakdown.dat >/tmp/report 2>/tmp/complaints
	has "trace-cmd's report" 'waits_asleep: cpu=[0-9]{4,5}\.[0-9]{3} runnable=[0-9]{4,5}\.[0-9]{3} asleep=.* woken_by=[1-9]' /tmp/report
	lacks "its complaints" funcgraph /tmp/complaints
	put set_ftrace_filter 'waits_*'
	put current_tracer function_graph
	put trace_options 'funcgraph-tail funcgraph-breakdown'
fi

# The names are those that took most over all the waits of a call, and of that call alone.
fresh
chrt -f 1 sh -c "echo $unit >/sys/module/waits/parameters/crowd" || fail "the crowd was not made"
same "the names of each round, and then of their caller" \
	"$(sed -nE 's,.*/\* woken by ([a-z]+)-[0-9]+\, CPU taken by \1-[0-9]+ \*/$,\1,p' trace | uniq -c | xargs)" \
	'1 once 40 passer 40 often 40 passer 1 often'

put tracing_thresh 1000
expect_all "under a threshold"
lacks "a quick call" waits_undisturbed
put options/funcgraph-tree 1
expect_all "the tree"
put options/funcgraph-compensate 1
expect_all "compensated"
put set_graph_function waits_all
put options/funcgraph-whole 1
expect_all "the whole tree"
put current_tracer function_duration
expect_all "function_duration"

# A call that has missed a part of its time gets no parts.
put current_tracer function_graph
put trace_options 'funcgraph-whole funcgraph-breakdown'
put set_ftrace_filter 'calls_*'
put set_graph_function calls_slow
fresh
call slow 1000000000 &
eventually "the sleep" asleep $!
put options/funcgraph-breakdown 0
put options/funcgraph-breakdown 1
kill $!
wait
lacks "after a toggle" calls_slow
put set_ftrace_filter 'waits_*'
put set_graph_function waits_all
put current_tracer function_duration

put options/sleep-time 0
run
same "without sleep time, a call that only waited" "$(parts waits_asleep | cut -d ' ' -f 2,3 | grep -v '^0 0$')" ''
same "and wrong sums" "$(wrong_sums)" ''

# With every callee traced, the overhead in the interrupts is subtracted from their part too.
put trace_options 'sleep-time nofuncgraph-whole'
put set_ftrace_filter ''
run
# The work lasts by the clock, so it is less by that overhead, and no known cause any more.
read -r _ _ asleep irq < <(parts waits_all)
slept=$(</sys/module/waits/parameters/slept)
within "every function, asleep" "$asleep" $((slept * 95 / 100)) $((slept * 105 / 100))
configured PREEMPT_RT || within "every function, irq" "$irq" $((unit * 190 / 100)) $((unit * 210 / 100))
same "every function, wrong sums" "$(wrong_sums)" ''

put current_tracer nop
put tracing_thresh 0
mkdir instances/own
put instances/own/set_ftrace_filter calls_nap
put instances/own/set_graph_function calls_nap
put instances/own/options/funcgraph-breakdown 1
put instances/own/current_tracer function_graph
call slow 20
read -r _ _ asleep _ < <(parts calls_nap instances/own/trace)
within "a sleep, in an instance" "$asleep" 16000 32000
has "its end" '/\* woken by an interrupt(, .*)? \*/$' instances/own/trace
