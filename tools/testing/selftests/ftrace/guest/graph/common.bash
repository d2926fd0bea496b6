# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the graph tests share. It loads modules/calls.c and keeps the test on CPU 0.

# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e set_graph_function ] || skip "no CONFIG_FUNCTION_GRAPH_TRACER"
load calls
pin 0

TREE='calls_tree() { calls_branch() { calls_leaf(); calls_leaf(); } calls_leaf(); }'

# call NAME N: run calls_NAME(N).
call() { put "/sys/module/calls/parameters/$1" "$2"; }

# traced NAME N: the same, as all that the trace holds.
traced() { fresh; call "$@"; put tracing_on 0; }

# drawn [FILE]: the last column of a graph, indented, without the module's name.
drawn() { records "${1:-trace}" | sed -nE 's/ \[calls\]//; s/^.*\|  //p'; }

# shape FILE: that, on one line.
shape() { drawn "$1" | xargs; }

# from FUNCTION: the expression for how funcgraph-retaddr names that caller.
from() { echo "<-$1\+0x[0-9a-f]+/0x[0-9a-f]+( \[calls\])?"; }

# took REGEX [FILE]: nanoseconds, for each line with a duration that matches.
took() {
	grep -aE -- "$1" "${2:-trace}" |
		awk 'match($0, /[0-9.]+ us/) { printf "%.0f\n", substr($0, RSTART) * 1000 }'
}

# misdrawn FILE: the lines of a one-task graph that are not at the depth of their braces.
misdrawn() {
	drawn "$1" | awk '{ match($0, /^ */) } /^ *}/ { depth-- } RLENGTH != 2 * depth { print NR ": " $0 }
		/\{$/ { depth++ } END { if (depth) print depth " left open" }' | head -n 5
}

# profiled FUNCTION COLUMN: a column of the profile, summed over the CPUs and rounded down.
profiled() {
	awk -v name="$1" -v column="$2" '$1 == name { sum += $column } END { printf "%d", sum }' \
		trace_stat/function*
}

# profile COMMAND...: run it as all that the profile holds.
profile() { put function_profile_enabled 1; "$@"; put function_profile_enabled 0; }

asleep() { grep -q '^State:.S' "/proc/$1/status" && grep -q calls_nap "/proc/$1/stack"; }
