#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Variables across events, fields kept for another event, and each handler and action.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

needs TRACE_EVENT_INJECT
load unfired
said() { records | sed -n 's/.*[0-9]: \(told\|again\): //p' | xargs; fresh; }

put synthetic_events $'told int n; int old; char who[]\nagain int n'
put events/synthetic/enable 1
match='onmatch(unfired.boost)'

put $boost/trigger 'hist:keys=pid:start=newprio,name=comm if pid > 0'
put $adjust/trigger "hist:keys=pid:n=\$start+pid:$match.told(\$n,oldprio,\$name)"
has "the keeper of a field" '^hist:keys=pid:vals=hitcount:synthetic_oldprio=oldprio:.* if pid > 0 ' $boost/trigger
denied $boost '!hist:keys=pid:start=newprio,name=comm if pid > 0' EBUSY
denied $boost 'hist:keys=comm:start=pid' EINVAL
same "removing an event in use" "$(writes --append synthetic_events '!told')" EBUSY
happen $adjust pid=7
six_boosts
happen $adjust pid=7 pid=7 pid=5 pid=6 pid=-1
same "a variable in a sum is used once" "$(said)" 'n=10 old=4 who=aa n=5 old=1 who=bb'
same "hits that matched" "$(totals $adjust)" '2 2 0'
: >$boost/trigger
same "truncation while in use" "$(listed $boost)" 2

put $adjust/trigger 'hist:keys=pid,comm:n=$start:onmax($n).trace(again,$n)'
same "the keeper goes with its user" "$(listed $boost)" 1
for n in 3 2 3 5; do happen $boost "pid=7 newprio=$n"; happen $adjust pid=7 pid=7; done
same onmax "$(said) $(rows $adjust)" 'n=3 n=5 { pid: 7, comm: } hitcount: 8 max: 5'
: >$adjust/trigger

# A string of fixed length finds the entry of a dynamic one.
put $victim/trigger 'hist:keys=comm:start=pid'
add $boost/trigger 'hist:keys=comm:vals=oom.mark_victim.$start'
refused $adjust/trigger 'hist:keys=pid:vals=$start' EINVAL 'several events'
happen $victim 'comm="bb" pid=21'
six_boosts
has "a qualified variable" '^\{ comm: bb +\} hitcount: +2  oom.mark_victim.start: +42$' $boost/hist
put $boost/trigger 'hist:keys=pid:x=newprio:onmax($x).save(comm,oldprio):onchange($x).again($x) if pid == 7'
: >$victim/trigger
fresh; six_boosts; happen $boost 'pid=7 newprio=3'
same "save and onchange" "$(said) $(rows $boost)" \
	'n=9 n=30 n=3 { pid: 7 } hitcount: 4 max: 30 comm: aa oldprio: 4 changed: 3'

put $boost/trigger 'hist:keys=comm:x=newprio:onmax($x).snapshot()'
refused snapshot 0 EBUSY snapshot
fresh; happen $boost newprio=1 newprio=2; six_boosts
has "the snapshot's cause" $'^\ttriggering value \\{ onmax\\(\\$x\\) \\}: +100\ttriggered by event with key: \\{ comm: bb +\\}$' $boost/hist
same "the snapshot's last record" "$(tail -n 1 snapshot | grep -o 'newprio=.*')" newprio=100

# A synthetic event that sets itself off, twice over.
again=events/synthetic/again
put $boost/trigger 'hist:keys=pid:x=pid:onmax($x).again($x)'
put $again/trigger 'hist:keys=n:onmatch(synthetic.again).again(n):onmatch(synthetic.again).again(n)'
happen $boost pid=1
same "a loop, six deep" "$(totals $again)" '63 1 64'
: >$again/trigger; : >$boost/trigger

add synthetic_events 'where unsigned long[] calls'
put events/signal/signal_generate/trigger "hist:keys=pid:from=common_stacktrace if sig == 18"
put $adjust/trigger 'hist:keys=pid:onmatch(signal.signal_generate).where($from)'
put events/synthetic/where/trigger hist:keys=calls.stacktrace
kill -CONT $$; happen $adjust pid=$$ pid=$$
[[ $(rows events/synthetic/where) =~ ^\{\ calls.stacktrace\ (trace_signal_generate[^ ]*\ )?__send_signal_locked.*\}\ hitcount:\ 2$ ]] ||
	fail "a stack in a variable: $(rows events/synthetic/where)"
for event in events/synthetic/where $adjust events/signal/signal_generate; do : >"$event/trigger"; done

# A variable outlives the module of its event.
load specimen
put events/specimen/numbers/trigger 'hist:keys=common_pid:gone=common_pid'
put $adjust/trigger 'hist:keys=common_pid:vals=$gone'
unload specimen
happen $adjust pid=1
same "hits without their variable" "$(totals $adjust)" '0 0 0'
: >$adjust/trigger

put events/synthetic/enable 0
: >synthetic_events
same "synthetic events left" "$(<synthetic_events)" ''
put snapshot 0
