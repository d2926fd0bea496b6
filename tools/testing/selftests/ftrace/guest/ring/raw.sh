#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_pipe_raw by read, splice and mmap, with small and large sub-buffers.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

for kb in $(page_kb) $( (($(page_kb) > 4)) || echo 16); do
	put buffer_subbuf_size_kb "$kb"
	ring-readers read splice mmap mmap-limits full-pages || fail "with sub-buffers of $kb KiB"
done
has "why a mapped ring is not resized" 'mapped' error_log
