#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Uprobe events: arguments, returns, semaphores, several probes, and refusals.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e uprobe_events ] || skip "the kernel lacks CONFIG_UPROBE_EVENTS"
file=$PROGRAMS/probed
read -r greet descend semaphore number < <(probed offsets)
first=%di second=%si
[ "$(uname -m)" = x86_64 ] || first=%x0 second=%x1

add uprobe_events "p:u/in $file:$greet($semaphore) i=$first:s64 text=+0($second):string n=@+$number:u64 bad=+0($first):string \$comm"
add uprobe_events "p:u/out $file:$greet%return($semaphore) \$retval:s64"
has "a listed return" "^r:u/out $file:0x0+${greet#0x}\($semaphore\) arg1=.retval:s64$" uprobe_events
same "before enabling" "$(probed greet 1)" "breakpoint=0 semaphore=0"
put events/u/enable 1
same "while enabled" "$(probed greet 30)" "breakpoint=1 semaphore=1"
same "entries" "$(count ' in: \(0x[0-9a-f]+\) i=[0-9]+ text="hello" n=4242 bad=\(fault\) arg5="probed"$')" 30
has "the last return" ' out: \(0x[0-9a-f]+ <- 0x[0-9a-f]+\) arg1=60$'
same "the profile" "$(awk '{ print $2, $3 }' uprobe_profile | xargs)" "in 30 out 30"
same "removing an enabled probe" "$(writes --append uprobe_events -:u/in)" EBUSY

fresh
put events/u/in/filter 'i > 27'
probed greet 30 >/dev/null
same "filtered entries" "$(count ' in: ')" 3
put events/u/enable 0
same "after disabling" "$(probed greet 1)" "breakpoint=0 semaphore=0"

refused uprobe_events "p:u/x /no/such/file:0x10" ENOENT "no such file: '/no/such/file'"
refused uprobe_events "p:u/x /tmp:0x10" EINVAL "'/tmp' is not a regular file"
refused uprobe_events "p:u/x $file" EINVAL "is not PATH:OFFSET"
refused uprobe_events "p:u/x $file:greet" EINVAL "'greet' is not an offset"
: >error_log
same "another counter" "$(writes --append uprobe_events "p:u/x $file:$greet(2)")" EINVAL
has "its reason" "'in' probes this instruction with the reference counter $semaphore" error_log

put uprobe_events "p:u/far $file:0x10000000"
same "enabling past the end" "$(writes --append events/u/far/enable 1)" EINVAL
has "its reason" "past the end of the file" error_log
same "its switch" "$(<events/u/far/enable)" 0
add uprobe_events "p:u/near $file:$greet"
put set_event signal:signal_deliver
same "enabling it among others" "$(writes --append set_event '!signal:* u:* task:task_rename'$'\n')" EINVAL
same "what is enabled then" "$(<set_event) $(probed greet 1)" "signal:signal_deliver breakpoint=0 semaphore=0"
: >set_event
same "a trigger on it" "$(writes --append events/u/far/trigger traceon)" EINVAL
lacks "its triggers" '^traceon' events/u/far/trigger
follow $$ events/u/far/id </dev/null 2>/dev/null && fail "perf counts a probe that cannot be set"

# Probes come to and go from an event that is on.
put uprobe_events "p:u/both $file:$greet"
put events/u/both/enable 1
add uprobe_events "p:u/both $file:$descend"
hits() { fresh; probed greet 3 >/dev/null; probed descend 40; count ' both: '; }
same "two probes" "$(hits)" 43
same "one that cannot be set" "$(writes --append uprobe_events "p:u/both $file:0x10000000"$'\n')" EINVAL
same "the probes after that" "$(count . uprobe_events) $(hits)" "2 43"
add uprobe_events "-:u/both $file:$greet"
same "one left" "$(hits)" 40
put events/u/both/enable 0

# Children share their parent's probe, whose path only perf's own memory has.
coproc follow $$ uprobe "$file" "$greet"
exec {answer}<&"${COPROC[0]}"
read -r -u "$answer"
probed greet 5 >/dev/null
probed greet 6 >/dev/null
eval "exec ${COPROC[1]}>&-"
same "calls in children, to perf" "$(cat <&"$answer")" 11
wait

# The host awaits 64 returns in a task.
put uprobe_events "r $file:$descend"
put "events/uprobes/p_probed_$descend/enable" 1
fresh
probed descend 70
same "returns" "$(count " p_probed_$descend: ")" 64
has "the others, in the header" "^# hits-missed: 6 by uprobes/p_probed_$descend$"
put events/uprobes/enable 0
: >uprobe_events
