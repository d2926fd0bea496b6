#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In every context, a fast trampoline writes the same bytes as the C code, and the time of its clock.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FTRACE_FAST_TRAMPOLINES
load fast
put set_ftrace_filter fast_outer
put current_tracer function
grep -q ftrace_fast_ enabled_functions || skip "this machine's interrupt mask needs C"
mkdir instances/second
put instances/second/set_ftrace_filter fast_outer

# A tick may ask for a reschedule in any one round.
rounds_agree() {
	put instances/second/current_tracer nop
	has "alone on the site" "ftrace_fast_$1" enabled_functions
	fast-records bytes >/tmp/fast || fail "$1: the trampoline's records are wrong"
	put instances/second/current_tracer function
	lacks "with a second callback" ftrace_fast_ enabled_functions
	fast-records bytes >/tmp/c || fail "$1: the records from C are wrong"
	cmp -s /tmp/fast /tmp/c
}

for setting in {function:function:15,function_graph:graph:30}:{local:N,mono:Y}; do
	IFS=: read -r tracer name lines clock mono <<<"$setting"
	put /sys/module/fast/parameters/mono "$mono"
	put trace_clock "$clock"
	put current_tracer "$tracer"
	for pids in '' _pids; do
		put set_ftrace_notrace_pid "${pids:+1}"
		rounds_agree "$name$pids" || rounds_agree "$name$pids" || rounds_agree "$name$pids" ||
			fail "$name$pids by $clock: $(diff /tmp/fast /tmp/c)"
		same "records of $name$pids" "$(wc -l </tmp/fast)" "$lines"
	done
done
