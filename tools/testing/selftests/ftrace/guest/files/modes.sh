#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The files have the modes that tools expect, in tracefs and under debugfs.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

modes() { same "modes of ${*:2}" "$(stat -c %a "${@:2}" | sort -u)" "$1"; }

modes 440 README available_tracers available_filter_functions{,_addrs} buffer_total_size_kb \
	dyn_ftrace_total_info {enabled,touched}_functions printk_formats saved_{cmdlines,tgids} \
	trace_pipe per_cpu/cpu*/{stats,trace_pipe,trace_pipe_raw}
modes 640 buffer_size_kb current_tracer error_log saved_cmdlines_size trace trace_{clock,options} \
	set_ftrace_{filter,notrace,pid,notrace_pid} tracing_{cpumask,on} options/* \
	per_cpu/cpu*/{buffer_size_kb,trace}
modes 220 trace_marker trace_marker_raw
modes 200 free_buffer
modes 750 options per_cpu per_cpu/cpu*
same "per_cpu" "$(echo per_cpu/*)" "per_cpu/cpu0 per_cpu/cpu1"

old=/sys/kernel/debug/tracing
same "the files under debugfs" "$(ls $old/)" "$(ls)"
put $old/trace_marker "by the old path"
has "one tracer behind both paths" ': by the old path$'
