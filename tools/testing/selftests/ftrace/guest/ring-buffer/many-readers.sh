#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# All open readers share one memory budget, and a new one can still read a whole
# ring buffer of the default size.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages

# KiB in use, without the free pages that each CPU keeps at hand.
memory() {
	awk '$1 == "MemTotal:" { n += $2 } $1 == "count:" { n -= $2 * 4 }
		$1 == "MemFree:" || $1 == "Cached:" { n -= $2 } END { print n }' /proc/meminfo /proc/zoneinfo
}

mark() { dd if=/dev/zero of=trace_marker bs=2000 count="$1" status=none; }

# hold COUNT FILE BYTES: open it that often, or until that is refused, and read from each.
held=()
hold() {
	local n fd

	for ((n = 0; n < $1; n++)); do
		{ exec {fd}<"$2"; } 2>/dev/null || return
		held+=("$fd")
		read -r -N "$3" -u "$fd" _ 2>/dev/null
	done
}

let_go() {
	for fd in "${held[@]}"; do
		exec {fd}<&-
	done
	held=()
}

budget_kb=$(((16 + 4 * $(nproc)) * 1024)) slack_kb=$((2048 * slow))
pin 0

put buffer_size_kb 16384
mark 8300
before=$(memory)
hold 10 trace 1000 || fail "a large ring buffer does not open"
within "KiB for ten readers of a large buffer's first lines" $(($(memory) - before)) -$slack_kb $((2500 + slack_kb))
let_go

put buffer_size_kb 1408
mark 800
before=$(memory)
hold 60 trace 1000 || fail "sixty readers are too many$(last_error)"
within "KiB for sixty readers" $(($(memory) - before)) 0 $((budget_kb + slack_kb))
exec {last}<trace
mark 800
cat <&$last >/tmp/trace
exec {last}<&-
same "records for one more, in a buffer that has since been lapped" "$(count tracing_mark_write /tmp/trace)" 708
lacks "a gap" LOST /tmp/trace
cat <&"${held[0]}" >/tmp/trace
has "the first reader, whose copy was taken back" '^CPU:0 \[LOST 70. EVENTS\]' /tmp/trace

hold 900 per_cpu/cpu0/trace 0 && fail "there is no end to readers"
within "readers" ${#held[@]} 100 500
has "the refusal" "trace: error: the open readers have all" error_log
within "KiB for all the readers that can be" $(($(memory) - before)) 0 $((budget_kb + slack_kb))
same "a binary reader meanwhile" "$(head -c 4096 per_cpu/cpu0/trace_pipe_raw | wc -c)" 4096
let_go
within "KiB once they are closed" $(($(memory) - before)) -$budget_kb $slack_kb

put buffer_subbuf_size_kb 512
: >error_log
for n in {1..100}; do
	put trace_marker "$n"
	hold 1 per_cpu/cpu0/trace_pipe_raw 0
	dd bs=1 count=1 <&"${held[-1]}" &>/dev/null || break
done
within "binary readers that keep half a MiB each" "$n" 30 70
has "their refusal" "trace_pipe_raw: error: the open readers have all" error_log
let_go
: >error_log
ring-readers pipe-budget || fail "sub-buffers in pipes"
has "the refusal of a splice" "trace_pipe_raw: error: the open readers have all" error_log
has "a reader after all that" '^# tracer'
