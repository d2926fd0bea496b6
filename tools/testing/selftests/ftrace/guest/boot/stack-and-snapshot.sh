#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command line starts the stack tracer and a late tracer, and allocates the snapshot buffer.
# boot: APPEND="stacktrace alloc_snapshot ftrace=function_duration tracing_thresh=1000 ftrace_filter=do_one_initcall ftrace_graph_max_depth=deep trace_buf_size=big"
# expect-console: tracing: ftrace_graph_max_depth: .deep. is not a number
# expect-console: tracing: trace_buf_size: .big. is not a size
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "the stack tracer" "$(</proc/sys/kernel/stack_tracer_enabled)" 1
within "the deepest stack" "$(<stack_max_size)" 500 32768
has "the snapshot buffer" 'Snapshot is allocated' snapshot
same "the threshold" "$(<tracing_thresh)" 1000
has "a slow initcall" '[0-9]{4}\.[0-9]+ us \| +do_one_initcall'
lacks "a quick one" ' [0-9]{1,3}\.[0-9]+ us \| +do_one_initcall'
