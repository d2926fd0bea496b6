#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Resizing keeps the newest records; a new sub-buffer size starts afresh.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages

numbers() { sed -n 's/.*tracing_mark_write: 0*//p' trace; }

pin 0
put buffer_size_kb 64
fresh
for ((i = 1; i <= 10 * 63; i++)); do
	printf '%041d\n' $i
done >trace_marker

put buffer_size_kb 500
same "after growing" "$(numbers)" "$(seq 630)"
put per_cpu/cpu0/buffer_size_kb 1
same "after shrinking to two sub-buffers" "$(numbers)" "$(seq 505 630)"
has "the rest counts as overrun" '^overrun: 504$' per_cpu/cpu0/stats
same "the other CPU" "$(<per_cpu/cpu1/buffer_size_kb)" 502

put buffer_size_kb 100
refused buffer_size_kb 900000000 ENOMEM
same "after a refusal" "$(numbers)" "$(seq 505 630)"

same "timestamp_mode" "$(<timestamp_mode)" '[delta] absolute'
put buffer_subbuf_size_kb 4
same "after the same sub-buffer size" "$(numbers)" "$(seq 505 630)"
for sizes in 5:8 512:512 1:4; do
	put buffer_subbuf_size_kb "${sizes%:*}"
	same "buffer_subbuf_size_kb" "$(<buffer_subbuf_size_kb)" "${sizes#*:}"
	same "records after a change" "$(numbers)" ""
	put trace_marker 7
	same "a new record" "$(numbers)" 7
done
for bad in 0 513 -4 big; do
	refused buffer_subbuf_size_kb $bad EINVAL
done
refused buffer_percent 101 EINVAL

# A resize is itself traced, and loses none of that.
put current_tracer function
for size in 300 8 64; do
	put buffer_size_kb $size
done
for cpu in 0 1; do
	has "CPU $cpu after resizing" '^dropped events: 0$' per_cpu/cpu$cpu/stats
done

# Under a running tracer and a consumer, on both CPUs.
taskset -c 1 cat per_cpu/cpu0/trace_pipe_raw >/dev/null &
for size in 8 300 1 64 2000 16; do
	put buffer_size_kb $size
	put buffer_subbuf_size_kb $((size % 3 * 8 + 4))
	put snapshot 1
	has "the snapshot" ' <-' snapshot
done
kill $! || fail "the consumer has ended"
wait
