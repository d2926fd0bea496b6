#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Under tp_printk, events caused by the printing itself do not make it loop forever.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

logged() { dmesg | grep -c -- "$1"; }

printing() { put /proc/sys/kernel/tracepoint_printk "$1"; }

# The probe is hit for every line that a console takes or passes over, and that dmesg reads.
put kprobe_events 'p:next_line printk_get_next_message'
put events/kprobes/next_line/filter 'comm != "systemd-journal"'
put set_event 'sys_enter_kill next_line'
dmesg -C
printing 1
pokes 3
eventually "the console has had the lines" grep -q next_line: trace
sleep 0.2
printing 0
same "events in the log" "$(logged sys_kill)" 3
same "events of the flush in the log" "$(logged next_line:)" 0

# Somebody else's flush does feed itself, until the console counts as having fallen behind.
printing 1
put /dev/kmsg "a line of another kind"
printing 0
if pgrep ^pr/ >/dev/null; then
	same "events in the log, where a thread does all flushing" "$(logged next_line:)" 0
else
	within "events of that flush in the log" "$(logged next_line:)" 100 1000
	eventually "the log tells of what it lacks" \
		bash -c 'dmesg | grep -qE "console fell behind, so [0-9]+ events are only in the trace"'
fi
