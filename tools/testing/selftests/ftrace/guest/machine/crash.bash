# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What is traced before a crash, for machine/kdump and unit/vmcore. crash-compare.py judges.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${BASH_SOURCE[0]%/*}/../lib.sh"

fire() { put "/sys/module/specimen/parameters/$1" "$2"; }

on_each_cpu() {
	local cpu

	for cpu in 1 0; do
		pin $cpu
		"$@"
	done
}

# Events of each kind. Some are consumed, some in a snapshot, and some of what has gone since.
trace_events() {
	local line

	add dynamic_events "p:crash/poked check_kill_permission signal=\$arg1:s32 by=\$comm"
	add dynamic_events "r:crash/answered check_kill_permission \$retval:x64"
	add dynamic_events "p:crash/shapes vfs_mkdir a=+0(\$arg1):u8[3] b=\$arg1:symbol c=\$arg4:char"
	add dynamic_events 's:made u64 number; char name[]; char short_name[8]; long stack[]'
	add dynamic_events 'u:told u32 number; s64 wide; char[8] name; __rel_loc char[] text'
	load specimen
	put set_event 'sched:sched_switch crash:poked crash:answered specimen:numbers'
	add set_event 'syscalls:sys_enter_openat syscalls:sys_exit_openat'
	put trace_marker "in the snapshot"
	put snapshot 1
	put trace_marker consumed
	while read -r line && [[ $line != *consumed ]]; do :; done <trace_pipe
	on_each_cpu pokes 3
	fire numbers -5
	unload specimen
	load specimen
	add set_event specimen:numbers
	fire numbers 6
	load trace-printk
	unload trace_printk
	put tracing_on 0
	put set_event ""
	add dynamic_events -:crash/answered
}

# trace_calls TRACER KIB: in an instance with sub-buffers of that size, until it has overrun.
trace_calls() {
	mkdir "instances/$1"
	put "instances/$1/buffer_subbuf_size_kb" "$2"
	put "instances/$1/buffer_size_kb" 64
	put "instances/$1/current_tracer" "$1"
	on_each_cpu pokes 60
	put "instances/$1/tracing_on" 0
	put "instances/$1/options/funcgraph-abstime" 1
	put "instances/$1/options/funcgraph-proc" 1
}

# trace_and_crash DIR: leaves there what the kernel itself made of it all.
trace_and_crash() {
	local name

	load cut_short
	trace_events
	trace_calls function 4
	trace_calls function_graph 16
	mkdir "$1" instances/{empty,last}
	cat trace >"$1/top"
	cat snapshot >"$1/snapshot"
	for name in function function_graph; do
		cat "instances/$name/trace" >"$1/$name"
		grep -h ^overrun "instances/$name"/per_cpu/cpu[01]/stats >"$1/$name.overrun"
	done
	cat events/*/*/format >"$1/formats"

	put instances/last/set_event 'cut_short:*'
	put instances/last/trace_marker "last words"
	put /sys/module/cut_short/parameters/after 1000
}
