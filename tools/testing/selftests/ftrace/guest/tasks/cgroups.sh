#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_trace_cgroup and common_cgroup select the tasks of cgroups, as they come, move and go.
# shellcheck source=tools/testing/selftests/ftrace/guest/tasks/common.bash
. "${0%/*}/common.bash"

needs CGROUPS
make_groups 'my pod'/{app,side} other gone
pod="$groups/my pod"
watch_pokes

everywhere put set_trace_cgroup "$pod"
seen "an empty cgroup" 0
put "$pod/app/cgroup.procs" "$crew"
seen "a process that has moved below it" 6
put $groups/other/cgroup.procs "$crew"
seen "and out again" 0
everywhere add set_trace_cgroup $groups/other/
seen "a second cgroup" 6
same "the list" "$(<instances/nop/set_trace_cgroup)" "$pod"$'\n'$groups/other/
everywhere put set_KIND_notrace_pid "tgid:$crew"
seen "less a process" 4
everywhere put set_KIND_notrace_pid ''
everywhere put set_KIND_pid $$
seen "with a PID from outside" 0
everywhere put set_KIND_pid ''

file=set_trace_cgroup
put $file "$pod"
refused $file $groups/absent ENOENT
refused $file /tmp EINVAL
refused $file other EINVAL
refused $file $groups/other/cgroup.procs ENOTDIR
same "a good line before a bad one" "$(writes --truncate $file $groups$'\n/tmp\n')" EINVAL
printf '\xef\xbb\xbf# saved\r\n\r\n  %s \r\n%s' "$pod" $groups/other/ >/tmp/saved
cat /tmp/saved >$file || fail "a saved list was refused$(last_error)"
same "a saved list" "$(<$file)" "$pod"$'\n'$groups/other/

file=instances/nop/set_trace_cgroup
everywhere put set_trace_cgroup $groups/gone
rmdir $groups/gone
seen "a cgroup that was removed" 0
has "its entry" "^$groups/gone \(removed" $file
mkdir $groups/gone
put $groups/gone/cgroup.procs "$crew"
seen "another of the same name" 0
everywhere put set_trace_cgroup ''
seen "no cgroup" 7

# A task that moves itself is judged anew at once.
put set_trace_cgroup "$pod"
put set_event sys_enter_kill
fresh
(pokes 1; put "$pod/side/cgroup.procs" $BASHPID; pokes 2; put $groups/cgroup.procs $BASHPID; pokes 4)
same "pokes between two moves" "$(count sys_kill)" 2

put "$pod/app/cgroup.procs" "$crew"
put set_event 'sched_waking sched_switch'
fresh
order poke 1
has "a wakeup from outside" "$mine sched_waking: comm=crew "
same "records of other tasks" "$(records | grep -vc crew)" 0
put set_event ''
put set_trace_cgroup ''

event=events/syscalls/sys_enter_kill id=$(stat -c %i "$pod/app")
put $event/enable 1
for value in "$id" '"/my pod/app"'; do
	put $event/filter "common_cgroup == $value"
	fresh
	pokes 1
	order fork 4
	same "common_cgroup == $value" "$(count sys_kill)" 4
done
refused $event/filter 'common_cgroup == "/absent"' EINVAL /absent
put $event/filter 0
put $event/trigger hist:keys=common_cgroup.path
order poke 3
has "a histogram" "common_cgroup: /my pod/app +\[ *$id\] \} hitcount: +3$" $event/hist
put $event/trigger ''

put instances/nop/set_trace_cgroup "$pod"
put instances/nop/reset 1
same "after a reset" "$(<$file)" ''
put $groups/cgroup.procs "$crew"
rmdir "$pod"/{app,side} "$pod" $groups/{other,gone}
