# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the tests of ftrace-flame share.

# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/../graph/common.bash"

out=$(mktemp -d)
said=$out/said
run=/sys/module/calls/parameters

# flame FILE ARGUMENT...: draw into $out/FILE, which must succeed.
flame() { ftrace-flame -o "$out/$1" "${@:2}" 2>"$said" || fail "ftrace-flame $*: $(<"$said")"; }

# told WORDS: the number before these words in the summary.
told() { grep -oE "[0-9]+ $1" "$said" | tail -n 1 | cut -d ' ' -f 1; }

# parse FILE...: write FILE.stacks for each, with "stack<TAB>calls<TAB>nanoseconds" lines.
parse() { (cd "$out" && python3 -IS "${0%/*}/parse.py" "$@") || fail "cannot parse $*"; }

# stacks FILE: those lines on one, without their times and the functions' prefix.
stacks() { cut -f 1,2 "$out/$1.stacks" | sed 's/calls_//g' | tr '\t\n' '= '; }

# time_in FILE STACK
time_in() { awk -F '\t' -v stack="$2" '$1 == stack { print $3 }' "$out/$1.stacks"; }

# What ftrace-flame may change, and must put back.
settings() {
	echo instances/*
	cat current_tracer tracing_on set_graph_function max_graph_depth set_ftrace_filter \
		options/sleep-time enabled_functions
}
