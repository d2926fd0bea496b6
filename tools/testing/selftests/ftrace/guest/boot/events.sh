#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Events, triggers and instances from the kernel command line; faults are logged.
# boot: APPEND="trace_event=initcall:initcall_level,sys_enter_chroot,bogus trace_trigger=initcall_level.stacktrace:1 trace_instance=early^traceprintk,sched_process_exec trace_instance=quiet^traceoff,sched ftrace=funtion tp_printk tp_printk_stop_on_boot"
# expect-console: tracing: trace_event: no event is called .bogus.
# expect-console: tracing: ftrace: no tracer is called .funtion.
# expect-console: initcall_level: level=late
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

has "an event of the boot" 'initcall_level: level=core$'
has "a system call of pid 1" '-1 .* sys_chroot\('
same "the trigger" "$(count '<stack trace>') $(<events/initcall/initcall_level/trigger)" "1 stacktrace:count=0"
has "an instance's event" 'sched_process_exec: filename=/init pid=1 ' instances/early/trace
same "their flags" "$(cat instances/{early/options/trace_printk_dest,quiet/tracing_on} | xargs)" "1 0"
same "tp_printk after the boot" "$(</proc/sys/kernel/tracepoint_printk)" 0
