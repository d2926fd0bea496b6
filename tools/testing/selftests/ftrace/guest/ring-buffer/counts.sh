#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every record is read, present, overwritten or dropped, and the files say which.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages

stat_of() { sed -n "s/^$1: //p" per_cpu/cpu0/stats; }
numbers() { sed -n 's/.*tracing_mark_write: 0*//p' "$1"; }
drain() { dd if=trace_pipe of=/tmp/drained iflag=nonblock status=none 2>/dev/null; }

# Each takes 64 bytes, so 63 go into a sub-buffer.
mark() {
	local i

	for ((i = 1; i <= $1; i++)); do
		printf '%041d\n' $i
	done >trace_marker 2>/dev/null
}

pin 0
# By any other clock, a pause of 134 ms between two records takes 8 bytes more.
put trace_clock counter
put buffer_size_kb 8
same "8 KiB, rounded up to three sub-buffers" "$(<buffer_size_kb)" 11

fresh
mark 500
same "entries" "$(stat_of entries)" $((2 * 63 + 500 % 63))
same "overrun" "$(stat_of overrun)" 315
same "bytes" "$(stat_of bytes)" $((185 * 64))
has "the header" '^# entries-in-buffer/entries-written: 185/500 '
same "the newest are kept" "$(numbers trace)" "$(seq 316 500)"
drain
has "the loss, at its place" '^CPU:0 \[LOST 315 EVENTS\]$' <(head -n 1 /tmp/drained)
same "what was consumed" "$(numbers /tmp/drained)" "$(seq 316 500)"
same "read events" "$(stat_of 'read events')" 185
same "entries after draining" "$(stat_of entries)" 0

put options/overwrite 0
fresh
same "overrun after clearing" "$(stat_of overrun)" 0
mark 500
same "the oldest are kept" "$(numbers trace)" "$(seq 189)"
same "dropped" "$(stat_of 'dropped events')" 311
same "overrun in discard mode" "$(stat_of overrun)" 0
drain
mark 1
same "room after draining" "$(numbers trace)" 1
