#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Busy probes are replaced while their module comes and goes, and none is refused or left behind.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

while [ ! -e /tmp/churned ]; do
	load probe_target
	target sleepers 2
	# The host holds a module while it registers a kprobe there.
	eventually "unloading" rmmod probe_target 2>/dev/null
done &
for _ in {1..15}; do
	put dynamic_events 'r:a probe_target:probe_target_nest $arg1
		r:b schedule $comm
		r4:c vfs_read $arg1:%pD
		e:d sched.sched_switch $next_comm:string'
	put events/kprobes/enable 1
	put events/eprobes/enable 1
	sleep 0.05
	put events/enable 0
done
: >/tmp/churned
wait $! || fail "the module's loop failed"
has "hits" ' b: \(.* <- schedule\) arg1="'
: >dynamic_events
same "the host's kprobes" "$(</sys/kernel/debug/kprobes/list)" ""
