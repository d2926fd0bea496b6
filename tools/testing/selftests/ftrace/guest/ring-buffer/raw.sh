#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_pipe_raw by read, splice and mmap, with small and large sub-buffers.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

for kb in $(page_kb) $( (($(page_kb) > 4)) || echo 16); do
	put buffer_subbuf_size_kb "$kb"
	# These pages have no room for the 8 bytes that a pause of 134 ms takes by any other clock.
	put trace_clock counter
	ring-readers full-pages || fail "with full sub-buffers of $kb KiB"
	put trace_clock local
	ring-readers read splice mmap mmap-limits || fail "with sub-buffers of $kb KiB"
done
has "why a mapped ring buffer is not resized" 'mapped' error_log
