#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A persistent buffer survives a panic and a reboot. A damaged page is dropped,
# and a buffer of format version 1 from another kernel is read. KASLR would move the memory.
# boot: REBOOTS=1 KASLR= MEM=1280 APPEND="reserve_mem=1M:64K:ring trace_instance=kept^traceoff^traceprintk@ring,syscalls:sys_enter_kill trace_instance=twice@ring trace_instance=lost@nowhere trace_instance=ram@0x4c000000:1M"
# expect-console: Kernel panic - not syncing: sysrq triggered crash
# expect-console: tracing: kept: starts empty
# expect-console: tracing: kept: 1 of CPU 0.s [0-9]+ pages are damaged
# expect-console: trace_instance: .ring. holds another instance.s buffer
# expect-console: trace_instance: .nowhere. is neither a name
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e /dev/mem ] || skip "the kernel lacks CONFIG_DEVMEM"
! configured STRICT_DEVMEM || skip "CONFIG_STRICT_DEVMEM keeps the test from the ring buffer's memory"
address=$(dmesg | sed -n 's/.*kept: its buffer is the 1024 KiB at //p')
echo >>/run/share/boots
cd instances/kept || fail "no instance"
marks() { sed -n 's/.*tracing_mark_write: //p' "$@"; }
meta() { sed -n "s/^$2: *//p" "per_cpu/cpu$1/buffer_meta"; }

case $(wc -l </run/share/boots) in
1)
	same "a new ring buffer" "$(records | wc -l)" 0
	refused buffer_size_kb 8 EBUSY "reserved memory"
	refused buffer_subbuf_size_kb 256 EBUSY "reserved memory"
	! configured SCHED_TRACER || refused current_tracer wakeup EINVAL "reserved memory"
	[ ! -e snapshot ] || fail "it has a snapshot file"
	! rmdir ../kept 2>/dev/null || fail "it could be removed"
	has "last_boot_info" '^(text delta:|# Current$)' last_boot_info

	put tracing_on 1
	pin 0
	# More than the ring buffer holds.
	for ((i = 1; i <= 6000; i++)); do
		printf '%100d\n' $i
	done >trace_marker
	pin 1
	put trace_marker "on the second CPU"
	pokes 3
	put tracing_on 0
	marks trace >/run/share/marks
	within "marks in the ring buffer" "$(wc -l </run/share/marks)" $(($(page_kb) == 4 ? 3000 : 2000)) 5000
	grep -a sys_kill trace | cut -d '[' -f 2 >/run/share/kills
	same "the pages of buffer_meta" "$(meta 0 'buffer\[.*' | sort -n)" "$(seq 0 $(($(meta 0 nr_subbufs) - 1)))"
	same "the page after the newest, in a full ring buffer" "$(meta 0 head_buffer)" \
		"$({ meta 0 'buffer\[[1-9].*'; meta 0 'buffer\[1]'; } | grep -xA1 -m1 "$(meta 0 commit_buffer)" | sed 1d)"
	same "the oldest, in one with one page" "$(meta 1 head_buffer)" "$(meta 1 commit_buffer)"
	put tracing_on 1
	put trace_marker "last words"
	put events/printk/console/enable 1
	echo c >/proc/sysrq-trigger
	;;
2)
	same "the marks" "$(marks trace | cksum)" "$({ cat /run/share/marks; echo last words; } | cksum)"
	same "the events, with their times" "$(grep -a sys_kill trace | cut -d '[' -f 2)" "$(</run/share/kills)"
	same "events" "$(count sys_kill)" 3
	has "the panic" "console: Kernel panic - not syncing"
	lacks "what came after the panic had begun" "console: Kernel Offset"
	lacks "this boot's names for old pids" '^ *bash-'
	put tracing_on 1
	pin 0
	put trace_marker "a later boot"
	put tracing_on 0
	has "this boot's name for its own pid" "bash$mine tracing_mark_write: a later boot"
	marks per_cpu/cpu0/trace >/run/share/marks
	persistent-buffer "$address" $((1 << 20)) damage "    5000" || fail "cannot damage the ring buffer"
	/run/busybox reboot -f
	;;
3)
	has "the sound CPU" "on the second CPU"
	records per_cpu/cpu0/trace | sed -n 's/.*\(tracing_mark_write\|damaged_pages\): //p' |
		diff /run/share/marks - >/tmp/changes
	same "places that differ, in the records of two boots" "$(count '^[0-9]' /tmp/changes)" 1
	has "the damaged record" '^< +5000$' /tmp/changes
	within "records that went with it" "$(count '^<' /tmp/changes)" 1 $(($(getconf PAGESIZE) / 120))
	same "what stands for them" "$(sed -n 's/^> //p' /tmp/changes)" "records were lost here"
	: >trace
	/run/busybox reboot -f
	;;
4)
	same "an emptied ring buffer" "$(records | wc -l)" 0
	persistent-buffer "$address" $((1 << 20)) forge || fail "cannot forge a ring buffer"
	/run/busybox reboot -f
	;;
5)
	same "records of another kernel" "$(records | tr -s ' ')" \
		" <...>-77 [000] ..... 5.000000: forged"$'\n'" <...>-77 [000] ..... 5.000001: Type 30 of another kernel: 01 02 03 04"
	same "through the pipe" "$(timeout $((20 * slow)) cat trace_pipe | wc -l)" 2
	;;
esac
