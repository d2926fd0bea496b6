#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Written = read + overrun + dropped, through every reader, while all contexts nest on every CPU.
# Code is patched only while it is idle, so this may run with THREADS=multi.
# boot: CPUS=4
# shellcheck source=tools/testing/selftests/ftrace/guest/stress/common.bash
. "${0%/*}/common.bash"

tracer=''
put set_ftrace_filter storm_write
for ((n = 0; n < 2 * ${#ways[@]} || SECONDS < DURATION; n++)); do
	prepare "${ways[n / 2 % ${#ways[@]}]}" $((n % 2))
	pick tracer function nop
	pick resized resized '' ''
	# A mapped ring buffer keeps its size. The last look at "trace" must find what stats then counts.
	[[ $way != mmap && $way != trace ]] || resized=
	put current_tracer "$tracer"
	balance markers "${tracer/function/calls}" "$resized"
	progress "$((n + 1)) rounds balance"
done
put events/storm/note/filter 0
put events/storm/note/enable 0
{ echo "Records"; show_books; } | figures
