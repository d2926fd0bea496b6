#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every writable file is changed, and after a reset the tree reads as it did at boot.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# tree [PRUNE]: what the tree shows, but for what is a stream, a history, or can never change.
tree() {
	find . \( -path ./instances -o -path "${1:-}" \) -prune -o -type f -perm -u=r ! -name format ! -name id \
		! -name '*_raw' ! -name trace_pipe ! -name timerlat_fd ! -name user_events_data \
		! -name 'available_filter_*' ! -name touched_functions ! -name 'saved_*s' \
		! -name 'branch_*' -print0 | xargs -0 grep -aH '' | grep -av -e ':now ts:' | sort
}

# spoil FILE: give it some other setting. A file that this does not know fails the test.
spoil() {
	case $1 in
	current_tracer) put "$1" function_graph ;;
	*buffer_size_kb) put "$1" $((100 + ${#1} * 8)) ;;
	buffer_subbuf_size_kb) put "$1" $(($(<"$1") * 2)) ;;
	trace_clock) put "$1" mono ;;
	tracing_cpumask | osnoise/cpus) put "$1" 1 ;;
	set_ftrace_filter) add "$1" 'vfs_rmdir vfs_mknod:snapshot vfs_link:enable_event:sched:sched_wait_task *:mod:later' ;;
	set_ftrace_notrace | set_graph_* | stack_trace_filter) put "$1" vfs_symlink ;;
	set_*_pid) put "$1" 1 ;;
	set_trace_cgroup) mkdir -p /tmp/groups && mount -t cgroup2 none /tmp/groups; put "$1" /tmp/groups ;;
	set_event) add "$1" sched:sched_kthread_stop ;;
	*snapshot | function_profile_enabled) put "$1" 1 ;;
	hwlat_detector/mode) put "$1" per-cpu ;;
	osnoise/options) put "$1" OSNOISE_IRQ_DISABLE ;;
	osnoise/period_us | hwlat_detector/window) put "$1" 2000000 ;;
	osnoise/*_us | osnoise/print_stack | hwlat_detector/width | saved_cmdlines_size) put "$1" 500 ;;
	syscall_user_buf_size) put "$1" 9 ;;
	buffer_percent | max_graph_depth | stack_max_size | tracing_max_latency | tracing_thresh) put "$1" 7 ;;
	options/test_nop_refuse) ;;
	options/trace_printk_dest) put "$1" 1 ;;
	options/* | tracing_on) put "$1" "$(count "^./$1:0" /tmp/booted)" ;;
	error_log) echo wrong 2>/dev/null >current_tracer ;;
	# These hold no setting of their own, or are seen to below.
	*trace | trace_options | trace_marker* | free_buffer | reset | *_events | user_events_data) ;;
	*) fail "there is no way to change $1" ;;
	esac
}

spoil_events() {
	local file

	for file in events/*/filter; do
		put "$file" 'common_pid == 1'
	done
	for file in events/*/*/trigger; do
		put "$file" 'traceoff:3 if common_pid == 1'
	done
	put events/sched/enable 1
	put events/signal/signal_deliver/trigger snapshot
	put events/signal/signal_generate/trigger enable_event:timer:timer_init
	[ -e events/sched/sched_waking/hist ] || return 0
	# shellcheck disable=SC2016
	add events/sched/sched_waking/trigger 'hist:keys=pid:t=common_timestamp.usecs'
	# shellcheck disable=SC2016
	add events/sched/sched_switch/trigger \
		'hist:keys=next_pid:d=common_timestamp.usecs-$t:onmatch(sched.sched_waking).trace(late,$d,prio)'
	add events/synthetic/late/trigger 'hist:name=both:keys=us'
}

# One of each kind, and each held by something that the reset removes too.
spoil_dynamic_events() {
	add dynamic_events 'p:left/k vfs_mkdir'
	add dynamic_events 'p:left/k vfs_rmdir'
	add dynamic_events 'e:left/e synthetic.late'
	[ ! -e uprobe_events ] || add uprobe_events "p:left/u $PROGRAMS/probed:0x40"
	[ ! -e user_events_data ] || add dynamic_events 'u:mine u32 n'
	if grep -q '<func-name>' README; then
		add dynamic_events 'f:left/f vfs_mkdir%return'
		add dynamic_events 't:left/t sched_kthread_stop'
	fi
	put events/left/enable 1
	put events/left/k/trigger enable_event:left:e
	add set_ftrace_filter vfs_mknod:enable_event:left:k
}

spoil_all() {
	local file

	put trace_marker text
	spoil_events
	[ "$PWD" != "$top" ] || spoil_dynamic_events
	# The filter comes first, and keeps the tracers quick.
	for file in set_ftrace_filter stack_trace_filter $(find . \( -name events -o -name instances -o -path ./rv \) \
			-prune -o -type f -perm -u=w ! -name current_tracer -printf '%P\n' | sort) current_tracer; do
		[ ! -e "$file" ] || spoil "$file"
	done
}

# The settings outside events/ that show just what they showed at boot.
unchanged() {
	tree ./events | sort - <(grep -av '^./events/' /tmp/booted) | uniq -u | cut -d : -f 1 >/tmp/changed
	find . \( -name events -o -name instances -o -path ./rv \) -prune -o -type f -perm -u=rw \
		! -name user_events_data ! -name reset -print |
		grep -vxFf /tmp/changed | sed 's,.*/,,' | sort -u | xargs
}

# check UNCHANGEABLE
check() {
	tree >/tmp/booted
	[ "$PWD" != "$top" ] || add synthetic_events 'late u64 us; int prio'
	spoil_all
	[ "$PWD" != "$top" ] || put /proc/sys/kernel/stack_tracer_enabled 1
	mkdir /tmp/seen; rmdir /tmp/seen
	same "what could not be changed" "$(unchanged)" "$1"
	put reset 1
	tree >/tmp/reset
	within "lines to compare" "$(wc -l </tmp/booted)" 1000 1000000
	diff /tmp/booted /tmp/reset >/tmp/diff || fail "$PWD after a reset: $(head -n 20 /tmp/diff)"
}

[ -e synthetic_events ] || skip "no CONFIG_SYNTH_EVENTS"
top=$PWD
check "test_nop_refuse trace_printk_dest"
same "the stack tracer" "$(</proc/sys/kernel/stack_tracer_enabled)" 0

add synthetic_events 'late u64 us; int prio'
mkdir instances/a
cd instances/a || exit
check test_nop_refuse

put set_ftrace_filter check_kill_permission
put current_tracer function
pokes 3
same "calls after a reset" "$(count "$mine check_kill_permission <-")" 3
