#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A task is woken 200 times, and the histogram has each latency that the trace shows.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

waking=events/sched/sched_waking switch=events/sched/sched_switch latency=events/synthetic/latency

put synthetic_events 'latency u64 usecs; pid_t pid; int prio'
put $waking/trigger 'hist:keys=pid:woken=common_timestamp.usecs if comm == "napper"'
put $switch/trigger 'hist:keys=next_pid:wait=common_timestamp.usecs-$woken:onmatch(sched.sched_waking).trace(latency,$wait,next_pid,prio):onmax($wait).save(prev_comm) if next_comm == "napper"'
put $latency/trigger 'hist:keys=usecs:sort=usecs'
add $latency/trigger 'hist:keys=prio'
put $waking/filter 'comm == "napper"'
put $switch/filter 'next_comm == "napper"'
put set_event 'sched_waking sched_switch'
hist-load wakeups 200 || fail "hist-load failed"

wanted=$(records | awk '{ match($0, /[0-9]+\.[0-9]+: sched_/); now = substr($0, RSTART, RLENGTH - 8); sub(/\./, "", now) }
	/sched_waking/ { woken = now } /sched_switch/ && woken { print now - woken; woken = 0 }' | sort -n)
wakeups=$(wc -l <<<"$wanted") most=200
# On PREEMPT_RT it is also woken from the spinlocks that it has to wait for.
! configured PREEMPT_RT || most=800
within "wakeups in the trace" "$wakeups" 200 $most
same latencies "$(awk '$2 == "usecs:" { print $6, $3 }' $latency/hist | xargs)" "$(uniq -c <<<"$wanted" | xargs)"
has "the waker's field" "^\{ prio: +97 \} hitcount: +$wakeups$" $latency/hist
has "the worst" $'^\tmax: +'"${wanted##*$'\n'}  prev_comm: hist-load " $switch/hist

: >set_event
put $waking/filter 0
put $switch/filter 0
: >$latency/trigger; : >$switch/trigger; : >$waking/trigger
: >synthetic_events
