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

# cell FILE FUNCTION COLUMN: a figure of the table of functions, or with a negative COLUMN of
# the table of waits. Microseconds become nanoseconds, and percent hundredths of one.
cell() {
	awk -v name="$2" -v column="$3" '/OFF THE CPU/ { waits = 1 }
		!/^#/ && $NF == name && waits == (column < 0) {
			figure = $(column < 0 ? -column : column); sub(/\./, "", figure); printf "%.0f\n", figure
		}' "$out/$1"
}

# serve: start the program workers as $service. order WORD...: give it a line.
serve() {
	mkfifo "$out/orders"
	workers <"$out/orders" &
	service=$!
	exec 9>"$out/orders"
	rm "$out/orders"
	eventually "the service reads its orders" grep -qs pipe_read "/proc/$service/stack"
}
order() { echo "$*" >&9; }

# thread_named NAME: print the id of the service's thread, and fail if there is none.
thread_named() { grep -lsx "$1" "/proc/$service/task/"*/comm | cut -d / -f 5 | grep .; }
naps() { local id; id=$(thread_named "$1") && asleep "$id"; }

# watch FILE ARGUMENT...: start ftrace-flame as $watcher, and wait until it records. This runs no
# program meanwhile: under COUNT=1, a wait for the host's files lasts any length of time.
watch() {
	local end=$((SECONDS + 60 * slow))

	[ -p "$out/silence" ] || mkfifo "$out/silence"
	ftrace-flame -o "$out/$1" "${@:2}" 2>"$said" 9>&- &
	watcher=$!
	until is_recording "instances/ftrace-flame-$watcher"; do
		((SECONDS < end)) || fail "ftrace-flame $* does not record: $(<"$said")"
		read -rt 0.02 <>"$out/silence"
	done
}

# watched STATUS: wait for it to end.
watched() {
	local status=0

	wait "$watcher" || status=$?
	same "the status after '$(<"$said")'" $status "$1"
}
