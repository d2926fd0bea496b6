#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Under a running tracer, trace shows all that was in the ring buffer, and ends.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs_small_pages
pin 0
put buffer_size_kb 256
put current_tracer function
pokes 500

# Printing this to a file makes many times more records than the ring buffer holds.
timeout $((60 * slow)) dd if=per_cpu/cpu0/trace of=/tmp/trace bs=256 status=none || fail "trace does not end"
within "records shown, of 65 sub-buffers of 145" "$(count ' <-' /tmp/trace)" $((62 * 145)) $((65 * 145))
lacks "a gap" 'LOST' /tmp/trace
same "tracing_on" "$(<tracing_on)" 1
