#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each instruction of the fast trampolines is interrupted by writers, a reader and the unwinder.
# boot: FRESH=1 LIMIT=1800
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FTRACE_FAST_TRAMPOLINES HAVE_HW_BREAKPOINT
load fast
put set_ftrace_filter 'fast_outer fast_nested'

# steps SYMBOL LEAST BLIND: that many instructions must be reached, and all but BLIND unwound from.
steps() {
	local range result

	range=$(awk -v name="$1" 'first && $1 != first { print first, $1; exit } $3 == name { first = $1 }' /proc/kallsyms)
	[ -n "$range" ] || fail "$1 is not in kallsyms"
	# shellcheck disable=SC2086
	result=$(fast-records steps $range) || fail "$1 went wrong"
	echo "$1: $result"
	within "instructions of $1" "${result% *}" "$2" 300
	within "those that hide the stack" "${result#* }" 0 "$3"
}

put current_tracer function
grep -q ftrace_fast_ enabled_functions || skip "this machine's interrupt mask needs C"
steps ftrace_fast_function 80 0
put set_ftrace_notrace_pid 1
steps ftrace_fast_function_pids 88 0
put current_tracer function_graph
steps ftrace_fast_graph_pids 118 0
put set_ftrace_notrace_pid ''
steps ftrace_fast_graph 110 0
# The slot is empty before the first instruction, and during the final jump.
steps return_to_handler 110 5

put /sys/module/fast/parameters/mono Y
put trace_clock mono
steps return_to_handler 110 5
steps ftrace_fast_graph 110 0
put current_tracer function
steps ftrace_fast_function 80 0
steps ftrace_fast_read_clock 18 0
same "dropped records" "$(awk '/^(dropped|commit)/ { sum += $NF } END { print sum }' per_cpu/cpu0/stats)" 0
