#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Addresses in a persistent buffer are adjusted when the next kernel is loaded elsewhere.
# boot: REBOOTS=1 KASLR=1 APPEND="memmap=1M$0x10000000 trace_instance=kept^traceoff^traceprintk@0x10000000:1M"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

only_on x86_64 "memmap= is x86's"
needs RANDOMIZE_BASE
cd instances/kept || fail "no instance"
bodies() { records | sed 's/^[^[]*\[/[/'; }

if [ ! -e /run/share/before ]; then
	put set_ftrace_filter check_kill_permission
	put current_tracer function
	put options/func_stack_trace 1
	put set_event_pid $$
	put events/kmem/kmalloc/enable 1
	put tracing_on 1
	pokes 2
	put trace_marker mark
	put tracing_on 0
	has "a call" 'check_kill_permission <-'
	has "a stack" '=> do_syscall_64'
	has "an event with an address" 'kmalloc: call_site=[a-z_]+\+0x'
	bodies | sed 's/ptr=[^ ]*//' >/run/share/before
	grep ' _text$' /proc/kallsyms >/run/share/text
	/run/busybox reboot -f
fi
# The same address comes up once in some hundred boots.
! grep -qf /run/share/text /proc/kallsyms || /run/busybox reboot -f
same "the trace" "$(bodies | sed 's/ptr=[^ ]*//')" "$(</run/share/before)"
