#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Hibernate and resume, with most functions traced. The kernel that loads the image
# writes to a persistent buffer, which must come back as it was saved.
# boot: REBOOTS=1 MEM=384 KASLR= DISK=blank:512M APPEND="memmap=1M$0x10000000 trace_instance=kept@0x10000000:1M"
# shellcheck source=tools/testing/selftests/ftrace/guest/machine/transition.bash
. "${0%/*}/transition.bash"

needs HIBERNATION X86
case $boot in
1)
	mkswap /dev/vda $((saved_at * 1024)) >/dev/null 2>&1
	swapon /dev/vda || fail "cannot swap"
	put /sys/power/disk reboot
	trace_everything
	# An emulator would spend many minutes on these, which the image's pages each call.
	echo '*lock* *preempt* *rcu* *migrate* *_irq* debug_* *zone* *_bm_[cst]* *alloc* *free* *page_[sz]*' |
		tee instances/functions/set_ftrace_notrace >instances/graph/set_ftrace_notrace
	put instances/kept/trace_marker before
	go_through "echo disk >/sys/power/state && echo after >instances/kept/trace_marker && swapoff /dev/vda"
	;;
2)
	: >instances/kept/trace
	seq 1000 >instances/kept/trace_marker
	put instances/kept/current_tracer function
	cp /sys/block/vda/dev /sys/power/resume
	fail "the image was not restored"
	;;
3)
	check_transition
	same "the persistent buffer" "$(records $saved/kept | sed 's/.*: //' | xargs)" "before after"
	;;
esac
