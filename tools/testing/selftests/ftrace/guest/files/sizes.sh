#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ring buffer starts small, grows on first use, and can be resized and freed.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages

sizes() { cat buffer_size_kb per_cpu/cpu*/buffer_size_kb buffer_total_size_kb | tr '\n' '|'; }

same "before first use" "$(cat buffer_size_kb buffer_total_size_kb)" $'7 (expanded: 1408)\n14 (expanded: 2816)'
put set_ftrace_filter check_kill_permission
put current_tracer function
same "after first use" "$(sizes)" "1410|1410|1410|2820|"
put current_tracer nop

# Sizes are rounded up to whole sub-buffers of 4080 bytes, at least two.
for pair in 1:7 7:7 8:11 100:103 1000:1000; do
	put buffer_size_kb "${pair%:*}"
	same "asking for ${pair%:*}" "$(<buffer_size_kb)" "${pair#*:}"
done

put trace_marker kept
put per_cpu/cpu1/buffer_size_kb 50
same "unequal sizes" "$(sizes)" "X|1000|51|1051|"
put buffer_size_kb 2000
same "equal again" "$(sizes)" "2000|2000|2000|4000|"
has "resizing keeps records" ': kept$'

put per_cpu/cpu1/buffer_size_kb 50
for kb in 64 8 512; do
	put buffer_subbuf_size_kb $kb
	put buffer_subbuf_size_kb 4
	same "after sub-buffers of $kb KiB" "$(sizes)" "X|2000|51|2051|"
done
put buffer_size_kb 2000

exec 3>free_buffer
same "while free_buffer is open" "$(<buffer_size_kb)" 2000
exec 3>&-
same "once it is closed" "$(sizes)$(<tracing_on)" "7|7|7|14|1"
put buffer_size_kb 100
put options/disable_on_free 1
put free_buffer 1
same "with disable_on_free" "$(sizes)$(<tracing_on)" "7|7|7|14|0"
