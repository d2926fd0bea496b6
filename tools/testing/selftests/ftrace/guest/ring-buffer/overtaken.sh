#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An open trace file shows each record that its header counts, or reports it as lost,
# whatever happens to the ring buffer after the open.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages

mark() { dd if=/dev/zero of=trace_marker bs=16 count="$1" status=none; }
clear_it() { : >trace; }
snapshot_it() { put snapshot 1; }
consume_it() { dd if=per_cpu/cpu0/trace_pipe_raw of=/dev/null bs=4096 count=20 status=none; }
change_the_clock() { put trace_clock local; }
change_the_sub_buffers() { put buffer_subbuf_size_kb 8; put buffer_subbuf_size_kb 4; }
overwrite_it() { put tracing_on 1; mark 8000; }

# "HEADER SHOWN LOST"
books() {
	awk -F '[ /]+' '/entries-in-buffer/ { header = $4 } /tracing_mark_write/ { shown++ }
		/^CPU:0 \[LOST [0-9]+ EVENTS\]$/ { lost += $3 } END { print header, shown + 0, lost + 0 }'
}

pin 0
put buffer_size_kb 256
for deed in clear_it snapshot_it consume_it change_the_clock change_the_sub_buffers overwrite_it; do
	fresh
	mark 5000
	exec {running}<trace
	put tracing_on 0
	exec {stopped}<trace
	$deed
	same "opened while recording, then $deed" "$(books <&$running)" "5000 5000 0"
	read -r header shown lost < <(books <&$stopped)
	same "opened while stopped, then $deed" "$header $((shown + lost))" "5000 5000"
	within "records lost to $deed" "$lost" 1 4999
	exec {running}<&- {stopped}<&-
done

# A seek back makes the text again, by which time a CPU may have lost every record.
fresh
mark 5000
put tracing_on 0
same "after a clear and a seek back" "$(perl -e 'open F, "trace"; 1 while sysread F, $_, 4096;
	open G, ">trace"; sysseek F, 1, 0; print while sysread F, $_, 4096' | books)" "5000 0 5000"

put tracing_on 1
same "after a seek to the start" "$(perl -e 'open F, "trace"; 1 while sysread F, $_, 4096;
	open G, ">trace_marker"; syswrite G, "new"; sysseek F, 0, 0; print while sysread F, $_, 4096' | books)" "1 1 0"
