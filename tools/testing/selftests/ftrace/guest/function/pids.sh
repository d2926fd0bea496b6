#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_ftrace_pid and set_ftrace_notrace_pid select tasks, at once and on every CPU.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# A real system's services send signals too. Elsewhere every task's records count.
tasks=.
[ ! -d /run/systemd/system ] || tasks=' bash-'

# This shell's calls, then a child's.
calls() {
	fresh
	pokes 7
	(pokes 11)
	echo "$(count "$mine check_kill") $(records | grep "$tasks" | grep -vc -- "-$$ ")"
}
# As calls, but without the subshell of $(...), which would be the one to poke.
expect() { calls >/tmp/calls; same "$1" "$(</tmp/calls)" "$2"; }

same "the empty lists" "$(cat set_ftrace_pid set_ftrace_notrace_pid)" $'no pid\nno pid'
put set_ftrace_filter check_kill_permission
put current_tracer function
expect "no list" "7 11"

put set_ftrace_pid $$
expect "only this shell" "7 0"
pin 1
expect "only this shell, on another CPU" "7 0"
put set_ftrace_pid 1
expect "only init" "0 0"
add set_ftrace_pid $$
same "the list after >>" "$(<set_ftrace_pid)" $'1\n'$$
expect "init and this shell" "7 0"

put set_ftrace_notrace_pid $$
expect "a task in both lists" "0 0"
: >set_ftrace_pid
expect "all but this shell" "0 11"
put set_ftrace_notrace_pid ''
expect "both lists cleared" "7 11"

put set_ftrace_pid '300 20 4194303 20 0'
same "sorted, without duplicates" "$(tr '\n' ' ' <set_ftrace_pid)" "0 20 300 4194303 "
seq 1000 6000 >/tmp/pids
cat /tmp/pids >set_ftrace_pid
cmp /tmp/pids set_ftrace_pid || fail "a long list came back changed"

put set_ftrace_filter do_idle
add set_ftrace_filter tick_nohz_idle_enter
put set_ftrace_pid 0
fresh
sleep 0.1
has "pid 0 is the idle task" '<idle>-0 '
