#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Groups and events of every kind may have names of 255 characters, wherever a name is taken.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

for file in kprobe_events uprobe_events synthetic_events user_events_data; do
	[ -e $file ] || skip "the kernel lacks $file"
done
long() { printf '%s%0*d' "$1" $((255 - ${#1})) 0; }
group=$(long group) probe=$(long probe) synth=$(long synth) user=$(long user)
read -r greet _ < <(probed offsets)

add dynamic_events "p:$group/$probe check_kill_permission sig=\$arg1:u32"
add dynamic_events "r:$group/$(long return) check_kill_permission"
add dynamic_events "p:$group/$(long uprobe) $PROGRAMS/probed:$greet"
add dynamic_events "s:$synth u32 sig"
add dynamic_events "e synthetic.$synth sig=\$sig:u32"
add dynamic_events "u:$user u32 n"
names=("$probe" "$(long return)" "$(long uprobe)")
if grep -q 'f\[:' README; then
	add dynamic_events "f:$group/$(long fprobe) check_kill_permission"
	add dynamic_events "t:$group/$(long tprobe) sched_process_exec"
	names+=("$(long fprobe)" "$(long tprobe)")
fi
has "a user event" "^user_events:$user\$" available_events

put set_event "$group:* eprobes:$synth"
add "events/$group/$probe/trigger" "hist:keys=common_pid:s=sig:onmatch($group.$probe).$synth(\$s)"
add events/syscalls/sys_enter_kill/trigger "enable_event:synthetic:$synth"
add events/syscalls/sys_exit_kill/trigger "hist:keys=common_pid:vals=\$t:t=$group.$probe.\$s"
add set_ftrace_filter "vfs_mkdir:disable_event:$group:$probe"
has "a function's command" "^vfs_mkdir:disable_event:$group:$probe:" set_ftrace_filter
pokes 1
probed greet 1 >/dev/null
for name in "${names[@]}"; do
	has "a record" " $name: \("
done
has "a synthetic event" " $synth: sig=0\$"
has "a probe on it" " $synth: \(synthetic.$synth\) sig=0\$"
has "a variable" 'hitcount: +1 ' events/syscalls/sys_exit_kill/hist

# A long name does not push the cause out of a refusal.
refused "events/$group/$probe/filter" 'nothing == 1' EINVAL "has no field 'nothing'"
same "a bad histogram" "$(writes --append "events/$group/$probe/trigger" $'hist:keys=nothing\n')" EINVAL
has "its entry" "hist:$group:$probe: error: probe0+\.\.\.0+ has no field 'nothing'" error_log
for line in "p:${probe}0 vfs_mkdir" "p:${group}0/a vfs_mkdir" "s:${synth}0 u32 n" "u:${user}0 u32 n"; do
	same "256 characters" "$(writes --append dynamic_events "$line"$'\n')" EINVAL
	tail -n 3 error_log | grep -q 'error: .*255' || fail "no limit is named:$(last_error)"
done

add set_ftrace_filter "!vfs_mkdir:disable_event:$group:$probe"
add events/syscalls/sys_enter_kill/trigger "!enable_event:synthetic:$synth"
: >events/syscalls/sys_exit_kill/trigger
: >"events/$group/$probe/trigger"
: >set_event
add dynamic_events "-:$group/$probe"
[ ! -e "events/$group/$probe" ] || fail "the event was not removed by its name"
