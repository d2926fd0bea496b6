#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With ftrace_dump_on_oops=orig_cpu, a panic prints the trace of its own CPU only.
# expect-console: Kernel panic - not syncing: sysrq triggered crash
# expect-console: tracing_mark_write: from this CPU
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put /proc/sys/kernel/ftrace_dump_on_oops orig_cpu
same "the setting" "$(</proc/sys/kernel/ftrace_dump_on_oops)" orig_cpu
pin 1
# Should this reach the console, it is an alarm that nothing expects.
put trace_marker "BUG: the other CPU was dumped"
pin 0
put trace_marker "from this CPU"
put /proc/sysrq-trigger c
fail "the kernel survived"
