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
