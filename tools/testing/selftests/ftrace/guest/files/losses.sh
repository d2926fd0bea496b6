#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Under every tracer and output format, the trace reports lost records.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

stat_of() { sed -n "s/^$1: //p" per_cpu/cpu0/stats; }

markers=$((75 * $(page_kb)))
overfill() {
	local i

	fresh
	for ((i = 0; i < markers; i++)); do
		printf '%041d\n' $i
	done >trace_marker 2>/dev/null
	put tracing_on 0
}

# told WHAT: of the overwritten records, by the whole trace and by that of their CPU.
told() {
	local file entries overrun

	entries=$(stat_of entries) overrun=$(stat_of overrun)
	((overrun)) || fail "$1: nothing was overwritten"
	for file in trace per_cpu/cpu0/trace; do
		same "$1, $file" "$(count "^# entries-in-buffer/entries-written: $entries/$((entries + overrun)) " $file)" 1
	done
}

pin 0
put tracing_cpumask 1
put buffer_size_kb 8
put tracing_on 0
[ ! -e set_ftrace_filter ] || put set_ftrace_filter vfs_mkdir
for tracer in $(<available_tracers); do
	[[ $tracer =~ ^(nop|function.*|blk|osnoise|timerlat|hwlat|sched_switch)$ ]] || continue
	put current_tracer "$tracer"
	overfill
	told "$tracer"
	[[ $tracer =~ ^(nop|function_graph)$ ]] || continue
	for option in latency-format verbose raw; do
		put trace_options $option
		told "$tracer with $option"
		put trace_options no$option
	done
	put trace_options nocontext-info
	told "$tracer without context"
	put trace_options context-info

	lost=$(stat_of overrun)
	dd if=trace_pipe of=/tmp/drained iflag=nonblock status=none 2>/dev/null
	same "$tracer, trace_pipe" "$(head -n 1 /tmp/drained)" "CPU:0 [LOST $lost EVENTS]"
done

put current_tracer nop
put options/overwrite 0
overfill
has "records that found the ring buffer full" "^# records-dropped: $(stat_of 'dropped events')\$"
fresh
lacks "a trace that is whole" '^# (records-dropped|incomplete)'
