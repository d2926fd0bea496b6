#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A 32-bit program is traced, probed, and served as a client.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs IA32_EMULATION
pin 0
mkdir instances/{mapped,graph}
cp "$PROGRAMS/ia32" /tmp/
offset=$(objdump -dF /tmp/ia32 | sed -n 's/.*<probed> (File Offset: \(.*\)):$/\1/p')
add dynamic_events "p:in /tmp/ia32:$offset first=\$stack1:s32 word=\$stack1:x64 second=+0(\$stack2):string"
add dynamic_events "r:out /tmp/ia32:$offset result=\$retval:s32"
put set_event "uprobes:* raw_syscalls:sys_enter syscalls:*"
if [ -e user_events_data ]; then
	add dynamic_events "u:narrow u32 value"
	add set_event "user_events:*"
fi
put set_ftrace_filter check_kill_permission
put current_tracer function
put instances/graph/set_ftrace_filter "__ia32_sys_kill check_kill_permission"
put instances/graph/current_tracer function_graph
/tmp/ia32 || fail "ia32.c has failed in line $?"
put tracing_on 0

has "its marker" "ia32-.* tracing_mark_write: 32 bits$"
sed -n '/32 bits$/,$p' trace | grep -a ' ia32-' >/tmp/its
has "its system call, by its own number" "sys_enter: NR 37 \(1, 0, 0," /tmp/its
lacks "system calls under the names of another table" ": sys_[a-z_0-9]+(\(| ->)" /tmp/its
same "its call" "$(count "check_kill_permission <-" /tmp/its)" 1
has "its arguments" 'in: .* first=7 word=0x7 second="text"$' /tmp/its
has "its result" "out: .* result=-7$" /tmp/its
[ ! -e user_events_data ] || has "its user event" "narrow: value=(32|0x20)" /tmp/its
has "its graph" "\|  __ia32_sys_kill\(\) \{" instances/graph/trace
same "complaints" "$(<error_log)" ""
