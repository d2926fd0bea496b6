#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tgid:PID in the files of PIDs, and common_tgid, select all threads of a process, later ones too.
# shellcheck source=tools/testing/selftests/ftrace/guest/tasks/common.bash
. "${0%/*}/common.bash"

watch_pokes
seen "no filter" 7
everywhere put set_KIND_pid "$crew"
seen "the first thread alone" 0
everywhere put set_KIND_pid "tgid:$crew"
seen "the process" 2
everywhere add set_KIND_pid $$
seen "and this shell" 3
same "the list" "$(xargs <instances/nop/set_event_pid)" "$$ tgid:$crew"
refused set_event_pid tgid:me EINVAL
refused set_ftrace_pid tgid:4194304 EINVAL

everywhere put set_KIND_pid "tgid:$crew"
everywhere put trace_options 'function-fork event-fork'
seen "with its children" 6
everywhere put trace_options 'nofunction-fork noevent-fork'
everywhere put set_KIND_pid ''
everywhere put set_KIND_notrace_pid "tgid:$crew"
seen "all but the process" 5

# The verdict on a thread does not pass to the next task that has its PID.
everywhere put set_KIND_notrace_pid ''
pin 0
taskset -apc 0 "$crew" >/dev/null
put set_event sys_enter_kill
put set_event_pid "tgid:$crew"
fresh
order poke 1
thread=$(records | sed -E 's/^ *crew-([0-9]+) .*/\1/')
# shellcheck disable=SC2016
as-pid "$thread" bash -c 'kill -0 $$' || fail "cannot reuse the PID $thread"
same "pokes, with one of a successor" "$(count sys_kill)" 1

put set_event 'sched_waking sched_switch'
fresh
order poke 1
has "a wakeup of the process, by another" "$mine sched_waking: comm=crew "
same "records of other tasks" "$(records | grep -vc crew)" 0
put set_event_pid ''

put set_event sys_enter_kill
put events/syscalls/sys_enter_kill/filter "common_tgid == $crew"
[ ! -e events/syscalls/sys_enter_kill/hist ] || put events/syscalls/sys_enter_kill/trigger hist:keys=common_tgid
fresh
pokes 1
order poke 2
order poke 3
same "under a filter" "$(count sys_kill)" 5
put events/syscalls/sys_enter_kill/filter 0
if [ -e events/syscalls/sys_enter_kill/hist ]; then
	has "in a histogram" "common_tgid: +$crew \} hitcount: +5$" events/syscalls/sys_enter_kill/hist
	put events/syscalls/sys_enter_kill/trigger ''
fi
