#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Pids are read in the pid namespace of the writer, and listed in that of the reader.
# shellcheck disable=SC2016 # The shell in the namespace expands them.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

unshare -fp true || skip "the kernel lacks CONFIG_PID_NS"
inside() { unshare -fp bash -c "$1"; }

put set_event sys_enter_kill
put set_ftrace_filter check_kill_permission
put current_tracer function

# pokers FILE REGEX: in a new namespace, FILE lists pid 1, who pokes twice; a child pokes 5 times.
pokers() {
	fresh
	inside "echo 1 >$1; kill -0 1 1; (kill -0 1 1 1 1 1); echo 0 >tracing_on"
	count "$2"
	put "$1" ''
}
same set_event_pid "$(pokers set_event_pid 'sys_kill\(')" 2
same set_event_notrace_pid "$(pokers set_event_notrace_pid 'sys_kill\(')" 5
same set_ftrace_pid "$(pokers set_ftrace_pid ' check_kill_permission <-')" 2
same set_ftrace_notrace_pid "$(pokers set_ftrace_notrace_pid ' check_kill_permission <-')" 5

# /proc is the initial namespace's, and so has the task's own number.
read -r outer listed < <(inside 'read -r pid _ </proc/self/stat; echo 0 1 >set_event_pid; echo $pid $(<set_event_pid)')
same "listed inside" "$listed" "0 1"
same "listed outside" "$(xargs <set_event_pid)" "0 $outer"
same "listed in another namespace" "$(inside 'cat set_event_pid')" \
	$'0\n(1 more, ended or outside this pid namespace)'
same "written back there" "$(inside 'writes --truncate set_event_pid "$(<set_event_pid)"')" EINVAL

same "a pid that the namespace lacks" "$(inside 'writes --truncate set_event_pid "1 999"')" ESRCH
has "its reason" "set_event_pid: error: .*'999'.* namespace" error_log
same "the list after it" "$(xargs <set_event_pid)" "0 $outer"

# What came from inside keeps its meaning when a > from outside is closed.
exec {fd}>set_event_pid
outer=$(inside 'read -r pid _ </proc/self/stat; echo 1 >>set_event_pid; echo $pid')
exec {fd}>&-
same "after a close outside" "$(<set_event_pid)" "$outer"

# A filter tests what the record holds, which is the number that the trace shows.
put set_event_pid ''
fresh
outer=$(inside 'read -r pid _ </proc/self/stat; echo "common_pid == $pid" >events/syscalls/sys_enter_kill/filter
	kill -0 1; (kill -0 1 1); echo $pid')
same "common_pid" "$(count 'sys_kill\(')/$(count "-$outer .*sys_kill\(")" 1/1
