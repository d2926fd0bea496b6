#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sym-userobj names the files of the process that wrote the record, even if its pid is reused.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs USER_STACKTRACE_SUPPORT FTRACE_SYSCALLS
in_libc='^ => /.*/libc\.so[.0-9]*\[\+0x'
# The stack is a record of its own, which follows the call's.
naps() { grep -aq '^ => ' trace; }

put trace_options 'userstacktrace sym-userobj'
put events/syscalls/sys_enter_clock_nanosleep/filter 'common_pid == 20000'
put events/syscalls/sys_enter_clock_nanosleep/enable 1
as-pid 20000 sleep 1000 &
eventually "the first process sleeps" naps
put tracing_on 0
has "its own files" "$in_libc"
if configured PID_NS; then
	unshare --pid --fork cat trace >/tmp/inside
	has "for a reader in a pid namespace" "$in_libc" /tmp/inside
fi
kill 20000
wait

sleep 0.3
as-pid 20000 sleep 1000 &
eventually "the next process has its library" grep -qs libc /proc/20000/maps
lacks "the next process's files" "$in_libc"
has "the bare address" '^ =>  <[0-9a-f]{16}>$'
kill 20000
