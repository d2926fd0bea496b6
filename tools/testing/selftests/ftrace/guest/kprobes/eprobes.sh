#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An event probe records from its source event, whatever the instances do with that event.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

add dynamic_events 'e:exec sched.sched_process_exec path=$filename:string tail=+1($filename):string pid=$pid:s32'
add dynamic_events 'e:mine/kill syscalls/sys_enter_kill sig=$sig:u8 who=$comm if sig == 0 && pid == 1'
has "listed" '^e:mine/kill syscalls.sys_enter_kill sig=\$sig:u8 who=\$comm if sig == 0 && pid == 1$' dynamic_events

mkdir instances/other
put set_event_pid 1
put instances/other/events/eprobes/exec/enable 1
put instances/other/events/mine/kill/enable 1
/bin/true &
wait $!
kill -0 1 1 1 $$
has "text and numbers" "exec: \\(sched.sched_process_exec\\) path=\"/bin/true\" tail=\"bin/true\" pid=$!\$" \
	instances/other/trace
same "filtered" "$(count 'kill: \(syscalls.sys_enter_kill\) sig=0 who="'"$comm"'"$' instances/other/trace)" 3
same "the source, and the top level" "$(<events/sched/sched_process_exec/enable) $(records | wc -l)" "0 0"
rmdir instances/other
: >set_event_pid

for _ in 1 2 3; do
	put events/mine/kill/enable 1
	kill -0 1
	put events/mine/kill/enable 0
	kill -0 1
done
same "on and off" "$(count ' kill: ')" 3

faulty ENODEV 'e ^sched.no_such' "'sched.no_such'"
faulty ENODEV 'e ^mine.kill' "a probe itself"
faulty EINVAL 'e sched.sched_switch ^$nothing' "no field 'nothing'"
! old_host || faulty EINVAL 'e syscalls.sys_enter_openat ^dfd' "takes a '\$'"
faulty EINVAL 'e sched.sched_switch if nothing ^== 1' "nothing"
faulty EINVAL 'e sched.sched_switch if ^' "a filter must follow"
faulty EEXIST '^e:exec sched.sched_switch' "already"

load specimen
add dynamic_events 'e:held specimen.numbers'
rmmod specimen 2>/dev/null && fail "the module of a probed event was unloaded"
: >dynamic_events
unload specimen
