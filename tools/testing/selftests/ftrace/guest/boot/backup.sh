#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A backup instance keeps the last boot's records, and a module's functions get their names back.
# boot: REBOOTS=1 KASLR= APPEND="reserve_mem=1M:64K:ring trace_instance=kept@ring,syscalls:sys_enter_kill trace_instance=old=kept trace_instance=raw=kept trace_instance=cleared=kept trace_instance=removed=kept trace_instance=lost=nothing trace_instance=twice=old"
# expect-console: trace_instance: no earlier trace_instance= is called .nothing.
# expect-console: trace_instance: the instance .old. is not in reserved memory
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FUNCTION_TRACER MODULES
echo >>/run/share/boots
calls() { sed -nE 's/.*: ([a-z_.+0-9]+)( \[[a-z_]+\])? <-.*/\1/p' "instances/$1/trace" | sed -E 's/\+0x[0-9a-f]+//' | xargs; }
gone() { [ ! -e "instances/$1" ]; }

case $(wc -l </run/share/boots) in
1)
	same "an empty backup's pipe" "$(timeout $((20 * slow)) cat instances/old/trace_pipe; echo $?)" 0
	eventually "its removal" gone old
	cd instances/kept || fail "no instance"
	put set_ftrace_filter vfs_mkdir
	put current_tracer function
	# The second module may get the address of the first.
	add set_ftrace_filter :mod:successor
	load successor
	unload successor
	add set_ftrace_filter :mod:visitor
	load visitor
	put /sys/module/visitor/parameters/work 1
	pokes 3
	/run/busybox reboot -f
	;;
2)
	same "events in the backup" "$(count 'sys_kill\(' instances/old/trace)" 3
	pokes 1
	same "events in the backup and the original" "$(cat instances/{old,kept}/trace | grep -c 'sys_kill(')" 4
	same "modules that are not loaded" "$(calls old)" "successor.init successor visitor.init visitor visitor visitor"
	load successor
	load visitor
	same "once they are" "$(calls old)" "successor.init successor_work visitor.init visitor_work visitor_set visitor_work"
	if ! old_host; then
		has "the kernel's address" $'^ffff[0-9a-f]+\t\\[kernel\\]$' instances/old/last_boot_info
		has "a module's" $'^[0-9a-f]+\tvisitor$' instances/old/last_boot_info
		same "without old records" "$(<instances/kept/last_boot_info)" "# Current"
	fi

	cd instances/old || fail "no backup"
	same "what can be written" "$(find . -maxdepth 4 -type f -perm -u+w ! -path './options/*' -printf '%f\n' | sort -u | xargs)" \
		"error_log trace trace_options"
	same "an event's files" "$(echo events/sched/sched_switch/*)" "events/sched/sched_switch/format events/sched/sched_switch/id"
	! echo function 2>/dev/null >current_tracer || fail "the backup took a tracer"
	has "the reason" "'old' is a backup" error_log
	cd ../..

	same "through the pipe" "$(timeout $((20 * slow)) cat instances/old/trace_pipe | wc -l)" 9
	eventually "the removal of a backup that has been read" gone old
	within "raw bytes" "$(timeout $((20 * slow)) cat instances/raw/per_cpu/cpu?/trace_pipe_raw | wc -c)" 4096 $((1 << 18))
	eventually "the removal of one that has been read raw" gone raw
	: >instances/cleared/trace
	eventually "the removal of one that has been emptied" gone cleared
	rmdir instances/removed || fail "a backup cannot be removed"
	;;
esac
