# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The stress tests go on for DURATION seconds, and beyond that until they have done
# everything once. SEED decides what they do, and the machine decides when. They add
# their figures to the file FIGURES. tools/ftrace/stress sets all three.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

: "${SEED:=1}" "${DURATION:=0}"
RANDOM=$SEED
storm=/sys/module/storm/parameters
ways=(trace trace_pipe read splice mmap)
books=/tmp/books.$$

load storm
contexts=$(<$storm/contexts)

# pick NAME CHOICE...: set the variable NAME to one of them.
pick() { printf -v "$1" %s "${@:2 + RANDOM % ($# - 1):1}"; }

figures() { if [ -n "${FIGURES:-}" ]; then tee -a "$FIGURES" >/dev/null; else cat; fi; }

# progress TEXT: at most every 10 seconds.
progress() {
	((SECONDS >= ${reported:-0} + 10)) || return 0
	reported=$SECONDS
	echo "${0##*/}: $SECONDS of $DURATION s, $*"
}

keep_resizing() {
	local kb

	RANDOM=$1
	while [ ! -e "$books.over" ]; do
		pick kb 8 20 64 200
		put buffer_size_kb "$kb"
		sleep 0.05
	done
}

# prepare WAY OVERWRITE: empty the instance in the current directory, for a reader of
# programs/storm-reader.c, and give it any clock, size and sub-buffer.
prepare() {
	local clock kb subbuf filter

	way=$1 overwrite=$2 seed=$RANDOM
	# A full ring buffer that nobody consumes would stand still.
	[ "$way" != trace ] || overwrite=1
	pick clock local local mono global counter
	pick kb 8 32 128
	pick subbuf 4 4 8 32
	# A filtered event is filled in elsewhere, and copied to the ring buffer.
	pick filter 0 0 'depth > 0'
	round="$way, overwrite=$overwrite, $clock clock, $kb KiB in sub-buffers of $subbuf, filter '$filter'"
	put options/overwrite "$overwrite"
	put trace_clock "$clock"
	put buffer_subbuf_size_kb "$subbuf"
	put buffer_size_kb "$kb"
	put events/storm/note/filter "$filter"
	put events/storm/note/enable 1
	: >trace
}

# balance [resized] [WORD...]: a storm, whose books must balance. The words are the reader's.
balance() {
	local sums

	[[ $* != *resized* ]] || keep_resizing $seed &
	sums=$(storm-reader "$way" $((DURATION ? 1500 : 200)) $seed "$@") || fail "$round, $*"
	echo "$way $sums" >>"$books"
	: >"$books.over"
	wait $! || fail "resizing failed"
	rm "$books.over"
	read -ra sums <<<"$sums"
	[[ $* = *resized* ]] || same "the kind of loss that this mode has not ($round)" "${sums[2 + overwrite]}" 0
}

# The sums of all rounds so far, which are then forgotten.
show_books() {
	awk -v ways="${ways[*]}" -v contexts="$contexts" '
		function row(name) {
			printf "  %-12s %6d %11.0f %11.0f %11.0f %11.0f %9.0f\n", name, rounds[name],
				sum[name, 2], sum[name, 3], sum[name, 4], sum[name, 5], sum[name, 6]
		}
		{
			rounds[$1]++
			rounds["all"]++
			for (i = 2; i <= NF; i++) {
				sum[$1, i] += $i
				sum["all", i] += $i
			}
		}
		END {
			printf "  %-12s %6s %11s %11s %11s %11s %9s\n", "reader", "rounds", "written =",
				"read", "+ overrun", "+ dropped", "+ commit"
			for (i = 1; i <= split(ways " all", names); i++)
				if (names[i] in rounds)
					row(names[i])
			printf "  read at depth"
			for (i = 1; i <= contexts; i++)
				printf "%s %d: %.0f", (i > 1 ? "," : ""), i, sum["all", 7 + i]
			if (contexts == 4)
				printf "\n  read from NMIs: %.0f\n", sum["all", 7]
			else
				print "\n  no NMIs: a module cannot send any on this architecture"
		}' "$books"
	rm "$books"
}
