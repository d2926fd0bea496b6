#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernel.tracepoint_printk copies the top level's events to the kernel log.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_event sys_enter_kill
put /proc/sys/kernel/tracepoint_printk 1
kill -0 99998 2>/dev/null
put /proc/sys/kernel/tracepoint_printk 0
kill -0 99997 2>/dev/null
dmesg >/tmp/log
same "in the log, and in the trace" "$(count "sys_kill\(pid: ${ox}1869[de]" /tmp/log) $(count sys_kill)" "1 2"
