#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Any failed allocation for a probe gives ENOMEM or is recovered from.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/memory/common.bash
. "${0%/*}/common.bash"

# life DEFINITION: starve each step in the life of the event thin/ice.
life() {
	cat <<-END
		>> dynamic_events $1 | >> dynamic_events -:thin/ice | dynamic_events
		> events/thin/ice/enable 1 | > events/thin/ice/enable 0 | set_event
		> events/thin/ice/enable 0 | > events/thin/ice/enable 1 | set_event
		< events/thin/ice/format | | set_event
		< dynamic_events | | set_event
		>> dynamic_events -:thin/ice | >> dynamic_events $1 | dynamic_events
	END
}

steps() {
	echo '> buffer_size_kb 16'
	echo 'mkdir instances/witness'
	life 'p:thin/ice vfs_mkdir $comm mode=+0($stack):u16[2] \"text"'
	life 'r:thin/ice vfs_mkdir $retval $arg2'
	life 'e:thin/ice sched.sched_process_fork $child_pid if child_pid > 1'
	life "p:thin/ice $PROGRAMS/probed:0x1000"
	[ ! -e /sys/kernel/btf/vmlinux ] || life 'p:thin/ice vfs_mkdir $arg* dentry->d_name.name:string'
	if grep -q '^ *f\[:' README; then
		life 'f:thin/ice vfs_mkdir%return $retval'
		life 't:thin/ice sched_process_fork $arg1'
	fi
	echo '>> dynamic_events p:a vfs_mkdir^p:a vfs_rmdir^s:b u8 c | > dynamic_events | dynamic_events'
	echo '> dynamic_events p:d vfs_link | > dynamic_events p:a vfs_mkdir | dynamic_events'
	echo '> dynamic_events | > dynamic_events p:a vfs_mkdir | dynamic_events'
}

starved < <(steps)
