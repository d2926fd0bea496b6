#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_printk() works in interrupts, cuts long text, and obeys tracing_off().
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

say() { put /sys/module/ftrace_say/parameters/say "$1"; }

load ftrace_say
say irq
has "a message from an interrupt" ' d.h.. .*: say_in_interrupt: in an interrupt$'

say lists
has "trace_vprintk()" ': formatted 1$'
has "trace_vbprintk()" ': packed 2$'

say long
put trace_marker next
has "a long message is cut" ': long x{900,}$'
has "and ends its line" "^ +bash$mine tracing_mark_write: next$"

: >trace
say stack
has "trace_dump_stack()" "$mine <stack trace>$"
same "the stack's first frame" "$(grep -m1 '^ => ' trace)" " => say_stack"
has "the stack's end" "^ => $syscall_caller$"

: >trace
put options/stacktrace 1
say kinds
put options/stacktrace 0
same "stacks under the stacktrace option" "$(count '<stack trace>$')" 7
same "stacks that start at the caller" "$(grep -A1 '<stack trace>$' trace | grep -c '^ => say_kinds$')" 7

: >trace
say off
same "around tracing_off()" "$(records | sed 's/.*say_off: //')/$(<tracing_on)" "on: 1/0"
say on
same "after tracing_on()" "$(<tracing_on)" 1
