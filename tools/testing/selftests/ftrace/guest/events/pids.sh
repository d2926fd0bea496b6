#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_event_pid and set_event_notrace_pid, and the switches and wakeups of a chosen task.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_event sys_enter_kill
expect() { fresh; pokes 6; (pokes 13); same "$1" "$(count sys_kill)" "$2"; }

put set_event_pid $$
expect "only this shell" 6
put options/event-fork 1
expect "with its children" 19
put set_event_notrace_pid $$
expect "never wins" 0
put set_event_pid ''
put options/event-fork 0
expect "all but this shell" 13
put set_event_notrace_pid ''

sleep 100 & sleeper=$!
eventually "the sleeper sleeps" grep -q nanosleep /proc/$sleeper/wchan
put set_event_pid $sleeper
put set_event 'sched_switch sched_waking'
fresh
kill $sleeper; wait
has "its wakeup, by another task" "$mine sched_waking: comm=sleep pid=$sleeper "
has "the switch to it" "next_pid=$sleeper "
same "records of other tasks" "$(records | grep -vcE "(pid=|sleep-)$sleeper ")" 0
