#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The names and thread groups of tasks outlive them.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# Poke as a short-lived task called $1, whose pid is left in $pid.
visit() {
	(echo -n "$1" >/proc/self/comm; sleep 0.01; pokes 1) &
	pid=$!
	wait
}

put set_ftrace_filter check_kill_permission
put options/record-tgid 1
put current_tracer function
visit 'two words'
has "saved_cmdlines" "^$pid two words$" saved_cmdlines
has "saved_tgids" "^$pid $pid$" saved_tgids
has "a dead task's line" "^ {7}two words-$pid +\( *$pid\) "
put options/record-tgid 0

put saved_cmdlines_size 1000
within "saved_cmdlines_size" "$(<saved_cmdlines_size)" 1000 8000
fresh
for n in {1..150}; do
	(echo -n "task$n" >/proc/self/comm; pokes 1)
done
same "names of many tasks" "$(records | sed -E 's/^ *task([0-9]+)-.*/\1/')" "$(seq 150)"

put options/record-cmd 0
visit unsaved
lacks "under norecord-cmd" unsaved saved_cmdlines
has "a task without a saved name" "^ {11}<\.\.\.>-$pid "

# The event of a rename comes while the task still has its old name.
put options/record-cmd 1
put set_event 'task_rename sched_process_exec'
/bin/true
has "a task whose first record is its rename" '^ +true-[0-9]+ .* sched_process_exec: '
