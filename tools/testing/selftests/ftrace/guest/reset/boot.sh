#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A reset goes back to the sizes, clock and options of the command line, and starts nothing again.
# boot: APPEND="trace_buf_size=200K trace_clock=global trace_options=sym-addr tracing_thresh=9 alloc_snapshot ftrace=function ftrace_filter=vfs_mkdir trace_event=initcall:* trace_instance=early^traceoff,signal:*"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

settings() { cat "$1"/{buffer_size_kb,trace_clock,options/{sym-addr,sym-offset}} tracing_thresh; }

spoil_and_reset() {
	put "$1/buffer_size_kb" 64
	put "$1/trace_clock" mono
	put "$1/trace_options" 'nosym-addr sym-offset'
	put "$1/reset" 1
	same "what $1 runs" "$(cat "$1"/{current_tracer,set_event,tracing_on,error_log} | xargs)" "nop 1"
}

top=$(settings .) early=$(settings instances/early)
mkdir instances/plain
plain=$(settings instances/plain)
put options/sym-offset 1
mkdir instances/heir

spoil_and_reset instances/early
same "an instance of the boot" "$(settings instances/early)" "$early"
spoil_and_reset instances/heir
same "one that inherited a later option" "$(settings instances/heir)" "$plain"

put tracing_thresh 1
put snapshot 0
spoil_and_reset .
same "the top level" "$(settings .)" "$top"
has "the snapshot buffer" 'Snapshot is allocated' snapshot
has "the filter" 'all functions enabled' set_ftrace_filter
