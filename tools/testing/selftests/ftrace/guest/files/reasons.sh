#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# error_log also explains refusals that depend on the state, and logs repeats as one entry.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

entries() { sed -n 's/^\[[^]]*\] //p' error_log; }

# markers FILE ERRNO REASON
markers() {
	local first

	same "a marker when $3" "$(writes --append "$1" text)" "$2"
	same "its reason" "$(entries | tail -n 1)" "$1: error: markers are not recorded: $3"
	first=$(<error_log)
	for _ in {1..100}; do
		echo text
	done 2>/dev/null >"$1"
	same "the log after 100 more" "$(<error_log)" "$first"
}

put tracing_on 0
markers trace_marker EBADF "'tracing_on' is 0"
put tracing_on 1
put tracing_on 0
markers trace_marker EBADF "'tracing_on' is 0"
same "entries after two stops" "$(entries | wc -l)" 1
: >error_log
markers trace_marker_raw EBADF "'tracing_on' is 0"
put tracing_on 1

pin 0
put tracing_cpumask 2
markers trace_marker EBADF "'tracing_cpumask' leaves out the writer's CPU"
put tracing_cpumask 3
put options/markers 0
markers trace_marker EINVAL "the option 'markers' is off"
put options/markers 1

: >error_log
exec {pipe}<trace_pipe
for _ in {1..40}; do
	{ : <trace_pipe; } 2>/tmp/why && fail "a second reader got trace_pipe"
done
has "the second reader's errno" 'busy' /tmp/why
same "its reason" "$(entries)" "trace_pipe: error: 'trace_pipe' has a reader already, opened by pid $$"
exec {pipe}<&-

if grep -qw wakeup_dl available_tracers; then
	put options/function-trace 0
	put current_tracer wakeup_dl
	cat snapshot 2>/dev/null && fail "a latency tracer's snapshot buffer was read as a snapshot"
	has "opening the snapshot" "snapshot: error: the tracer 'wakeup_dl' keeps" error_log
	put current_tracer nop
fi

if [ -e kprobe_events ]; then
	put kprobe_events 'p:brief vfs_mkdir'
	exec {enable}<>events/kprobes/brief/enable
	put kprobe_events ''
	echo 1 2>/dev/null 1>&"$enable" && fail "a removed event was enabled"
	has "writing for a removed event" 'enable: error: its event was removed' error_log
	: >error_log
	cat 2>/dev/null <&"$enable" && fail "a removed event was read"
	has "reading for a removed event" 'enable: error: its event was removed' error_log
	exec {enable}>&-
fi

mkdir instances/busy
rmdir instances/busy 2>/dev/null 3<instances/busy/trace && fail "an instance in use was removed"
has "rmdir" "instances: error: instance 'busy' is in use" error_log
