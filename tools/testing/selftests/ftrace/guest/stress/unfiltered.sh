#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every function is traced while all contexts nest. Its records are whole and in order, and the
# books of an instance that looks on still balance.
# boot: CPUS=2 FRESH=1 LIMIT=900
# shellcheck source=tools/testing/selftests/ftrace/guest/stress/common.bash
. "${0%/*}/common.bash"

grep -qw function_graph available_tracers || skip "no CONFIG_FUNCTION_GRAPH_TRACER"
tracers=(function function_graph) clocks=(local mono local global) pids='' checked=0
declare -A shape=(
	[function]=': [A-Za-z_][A-Za-z0-9_.]*( \[[a-z0-9_]+\])? <-[A-Za-z0-9_.]+( \[[a-z0-9_]+\])?$'
	[function_graph]='\| +([A-Za-z_][A-Za-z0-9_.]*( \[[a-z0-9_]+\])?\(\)( \{|;)|\}( /\* .* \*/)?)$'
)

# check_cpu N: that CPU's records in the instance "all".
check_cpu() {
	local cpu=instances/all/per_cpu/cpu$1

	grep -E '^[^#]*[0-9]\.[0-9]{6}' "$cpu/trace" | grep -vE '=======|/\* [a-z_]+:' >/tmp/lines
	within "records of $cpu ($what)" "$(wc -l </tmp/lines)" 100 100000
	same "damaged records of $cpu ($what)" "$(grep -vE "${shape[$tracer]}" /tmp/lines | head -3)" ''
	grep -oE '^[^|:]* [0-9]+\.[0-9]{6}' /tmp/lines | sed 's/.* //' | sort -c -n -s ||
		fail "the time goes back in $cpu ($what)"
	has "$cpu ($what)" '^dropped events: 0$' "$cpu/stats"
	checked=$((checked + $(wc -l </tmp/lines)))
}

mkdir instances/{all,witness}
put instances/all/buffer_size_kb 64
put $storm/rest 4
for ((n = 0; n < 4 || SECONDS < DURATION; n++)); do
	tracer=${tracers[n % 2]} clock=${clocks[n / 2 % 4]}
	pick pids '' 1
	what="$tracer, $clock clock, set_ftrace_notrace_pid '$pids'"
	put instances/all/trace_clock "$clock"
	put instances/all/set_ftrace_notrace_pid "$pids"
	put instances/all/current_tracer "$tracer"
	[ "$tracer" = function ] || put instances/all/options/funcgraph-abstime 1
	cd instances/witness || fail "the witness has gone"
	prepare "${ways[n % ${#ways[@]}]}" $((RANDOM % 2))
	cd ../..
	put instances/all/tracing_on 1
	# shellcheck disable=SC2119
	(cd instances/witness && balance) || fail "the books do not balance under $what"
	put instances/all/tracing_on 0
	check_cpu 0
	check_cpu 1
	put instances/all/current_tracer nop
	progress "$((n + 1)) rounds"
done
rmdir instances/{all,witness}
put $storm/rest 0
{ echo "Records beside every function, of whose own $checked were checked"; show_books; } | figures
