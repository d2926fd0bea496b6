#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pstore's function tracer follows set_ftrace_filter, and its records survive a reboot.
# boot: REBOOTS=1 APPEND="memmap=1M$0x10000000 ramoops.mem_address=0x10000000 ramoops.mem_size=0x100000 ramoops.ftrace_size=0x80000"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs PSTORE_FTRACE PSTORE_RAM X86
if mkdir /run/share/again 2>/dev/null; then
	put set_ftrace_filter check_kill_permission
	put /sys/kernel/debug/pstore/record_ftrace 1
	pokes 7
	/run/busybox reboot -f
fi
mount -t pstore pstore /sys/fs/pstore || fail "cannot mount pstore"
cat /sys/fs/pstore/ftrace-* >/tmp/calls
same "calls" "$(count " check_kill_permission <- $poker" /tmp/calls)" 7
same "other lines" "$(wc -l </tmp/calls)" 7
