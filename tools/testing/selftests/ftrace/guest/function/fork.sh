#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With function-fork, children join the pid lists of their parents and leave when they end.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_ftrace_filter check_kill_permission
put current_tracer function
put set_ftrace_pid $$
put options/function-fork 1
fresh
pokes 7
(pokes 11; (pokes 13); true)
same "calls of three generations" "$(count ' check_kill_permission <-')" 31

sleep 60 &
has "a living child is listed" "^$!$" set_ftrace_pid
kill $!
wait
gone() { ! grep -qx "$1" set_ftrace_pid; }
eventually "a dead child leaves the list" gone $!

# The lists have room for any pid, also for one that pid_max did not allow when they were written.
pid_max=$(</proc/sys/kernel/pid_max)
trap 'echo $pid_max >/proc/sys/kernel/pid_max' EXIT
put /proc/sys/kernel/pid_max 200000
fresh
as-pid 123456 bash -c 'kill -0 $$' || fail "cannot choose a pid"
same "calls of a child with a high pid" "$(count '-123456 .* check_kill_permission <-')" 1

put options/function-fork 0
fresh
(pokes 11)
same "a child's calls with the option off" "$(count ' check_kill_permission <-')" 0

put set_ftrace_pid ''
put options/function-fork 1
put set_ftrace_notrace_pid $$
fresh
(pokes 11)
same "a child's calls under set_ftrace_notrace_pid" "$(count ' check_kill_permission <-')" 0
