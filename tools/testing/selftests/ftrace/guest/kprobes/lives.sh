#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Several probes to an event, probes on a module that comes and goes, and the kernel's API.
# expect-console: tracing: kprobe never: no function .no_such_function.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

put kprobe_events 'p:both probe_target:probe_target_call n=$arg1:u8 w=@probe_target_sample:x8'
add kprobe_events 'r:back probe-target:probe_target_call'
add kprobe_events 'p:never probe_target:no_such_function'
put events/kprobes/enable 1
load probe_target
same "in the module's init" "$(count ' both: .* n=0 w=0x11$') $(count ' back: ')" "1 1"
has "a function that the module lacks" "no function 'no_such_function' in module 'probe_target'" error_log

add kprobe_events 'p:both probe_target_nest n=$arg1:u8 w=\0:x8'
: >trace
target nest 2
same "added to an event that is on" "$(count ' both: \(probe_target_nest.* n=[12] ')" 2

unload probe_target
put events/kprobes/enable 0
put events/kprobes/enable 1
: >trace
load probe_target
target nest 1
same "loaded again" "$(count ' both: \(probe_target_call') $(count ' both: \(probe_target_nest')" "1 1"

add kprobe_events '-:both probe_target:probe_target_call'
: >trace
target call 1
target nest 1
same "one of two removed" "$(count ' both: \(probe_target_call') $(count ' both: ')" "0 1"
same "the last of an event that is on" "$(writes --append kprobe_events -:both)" EBUSY
put events/kprobes/enable 0
: >kprobe_events
has "records outlive their event" ' both: \(probe_target_nest.* n=1 w=0x0$'

put kprobe_events 'p:kernels check_kill_permission'
add kprobe_events 'p:modules probe_target:check_kill_permission'
put events/kprobes/enable 1
: >trace
pokes 3
target namesake 0
same "a name that the kernel and a module share" "$(count "$mine kernels: ") $(count ' modules: ')" "3 1"
put events/kprobes/enable 0
: >kprobe_events

target api 1
put events/kprobes/enable 1
: >trace
target call 4
same "made by kernel code" "$(count ' api_in: .* n=4 t="text" m=-100$') $(count ' api_out: .* r=-4$')" "1 1"
echo 0 2>/dev/null >/sys/module/probe_target/parameters/api && fail "an enabled event was deleted"
put events/kprobes/enable 0
target api 0
same "removed by kernel code" "$(<kprobe_events)" ""
unload probe_target
