#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A return probe sees every call, however many sleep, or says how many it missed.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

load probe_target
put buffer_size_kb 1024

put kprobe_events 'r:x probe_target_call r=$retval:s64 a=$arg1:u8 b=$arg9:u8 c=+0($arg3):string d=$arg1'
add kprobe_events "p:y probe_target_call%return $(printf 'a%d=$arg%d:u8 ' 1 1 2 4 3 5 4 6 5 7 6 8 7 9)b=+0(\$arg2):u8 c=+0(\$arg3):char"
put events/kprobes/enable 1
target call 7
put events/kprobes/enable 0
has "the entry's parameters" ' x: \([^ ]+ \[probe_target\] <- probe_target_call\) r=-7 a=7 b=[0-9]+ c="text" d=0x7$'
has "more than the common pool keeps" " y: .* a1=7 a2=156 a3=5 a4=6 a5=7 a6=8 a7=[0-9]+ b=17 c='t'\$"

# 6,000 calls at once are three times what the pool starts with.
put kprobe_events 'r:x probe_target_nest depth=$arg1:u8 result=$retval:u8'
put events/kprobes/enable 1
# A worker doubles it, and may lag behind a burst. What is lost is then counted, and the next has more.
missed=0
for _ in 1 2 3 4; do
	: >trace
	target sleepers 60
	before=$missed
	missed=$(sed -n 's,^# hits-missed: \([0-9]*\) by kprobes/x$,\1,p' trace)
	returns=$(count ' x: .* depth=([0-9]+) result=\1$')
	same "returns with their own entry, and misses" $((returns + missed - before)) 6000
	((returns < 6000)) || break
	sleep 1
done
same "returns, once the pool has grown" "$returns" 6000
put events/kprobes/enable 0

put kprobe_events 'r3:x probe_target_nest depth=$arg1:u8'
same "listed" "$(<kprobe_events)" 'r3:kprobes/x probe_target_nest depth=$arg1:u8'
put events/kprobes/enable 1
: >trace
target nest 10
same "within maxactive" "$(grep -o 'depth=[0-9]*$' trace | xargs)" "depth=8 depth=9 depth=10"
has "the loss" '^# hits-missed: 7 by kprobes/x$'
same "the profile" "$(xargs <kprobe_profile)" "x 3 7"
put events/kprobes/enable 0
put events/kprobes/enable 1
lacks "an old loss" hits-missed
put events/kprobes/enable 0

# Fetching calls the probed function.
put kprobe_events 'p:x probe_target_call a=+0($arg2)'
add kprobe_events 'r:y copy_from_kernel_nofault a=+0($arg2):u8'
put events/kprobes/enable 1
target call 1
put events/kprobes/enable 0
has "a hit within a hit" '^# hits-missed: [1-9][0-9]* by kprobes/y$'

# The call returns after its probe has gone, and after another has taken its place.
mkfifo /tmp/gate
put kprobe_events 'r:x fifo_open'
put events/kprobes/enable 1
: </tmp/gate &
eventually "the reader waits" grep -q wait_for_partner /proc/$!/stack
put events/kprobes/enable 0
: >kprobe_events
put kprobe_events 'r:y fifo_open'
put events/kprobes/enable 1
: >trace
: >/tmp/gate
wait
same "returns seen by the new probe" "$(count ' [xy]: ')" 1
put events/kprobes/enable 0
: >kprobe_events
unload probe_target
