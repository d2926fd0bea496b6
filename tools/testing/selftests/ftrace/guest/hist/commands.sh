#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Adding, pausing, clearing, sharing and removing histograms, and a table that is full.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

needs TRACE_EVENT_INJECT
load unfired
put $boost/trigger hist:keys=pid
add $boost/trigger 'hist:keys=pid if pid == 7'
denied $boost hist:keys=pid:size=128 EEXIST
six_boosts
same "two on one event" "$(totals $boost) $(<$boost/enable)" '6 3 0 3 1 0 0*'
add $boost/trigger hist:keys=pid:pause
six_boosts
same "one paused" "$(totals $boost)" '6 3 0 6 1 0'
add $boost/trigger hist:keys=pid:clear
add $boost/trigger hist:keys=pid:continue
happen $boost pid=1
same "cleared and continued" "$(totals $boost)" '1 1 0 6 1 0'
denied $boost hist:keys=comm:clear ENOENT

denied $boost $'hist:keys=pid:clear\n!hist:keys=pid if pid == 7\nhist:keys=comm\nhist:keys=bad' EINVAL
same "after a write with one bad line" "$(totals $boost)" '1 1 0 6 1 0'
refused $boost/trigger hist:keys=bad EINVAL bad
add $boost/trigger '!hist:keys=pid'
same "after a removal" "$(totals $boost)" '6 1 0'

add $boost/trigger stacktrace:0
add $boost/trigger 'hist:keys=pid.log2:vals=newprio:sort=pid:size=200:nohitcount:pause'
shown=$(<$boost/trigger)
: >$boost/trigger
same "what truncation leaves" "$(<$boost/trigger)" stacktrace:count=0
add $boost/trigger '!stacktrace'
add $boost/trigger "$shown"
same "written back" "$(<$boost/trigger)" "$shown"
add $boost/trigger '!stacktrace'

# The pid lies at different places in these two.
put $boost/trigger hist:name=both:keys=pid:size=128
put $adjust/trigger hist:name=both:keys=pid
refused $victim/trigger hist:name=both:keys=uid EINVAL both
happen $boost pid=3
happen $adjust pid=3 pid=4
same shared "$(rows $boost)" '{ pid: 4 } hitcount: 1 { pid: 3 } hitcount: 2'
: >$boost/trigger
for ((pid = 0; pid < 140; pid++)); do happen $adjust pid=$pid; done
happen $adjust pid=127 pid=128
same "a full table" "$(totals $adjust)" '132 128 13'
refused $victim/trigger hist:keys=comm,comm,comm:size=4194304 ENOMEM size=4194304

put $boost/trigger hist:keys=pid:pause
put $adjust/trigger enable_hist:unfired:boost:1
put $victim/trigger 'disable_hist:unfired:boost if pid == 9'
denied $adjust disable_hist:unfired:boost EEXIST
six_boosts; happen $adjust pid=1; six_boosts; happen $victim pid=8; six_boosts
happen $victim pid=9; six_boosts; happen $adjust pid=1; six_boosts
same "enable_hist and disable_hist" "$(totals $boost)" '12 3 0'
: >$adjust/trigger; : >$victim/trigger

put $boost/trigger hist:keys=common_timestamp.usecs
has "the clock for timestamps" '\[global\]' trace_clock
put trace_marker kept
add $boost/trigger hist:keys=common_timestamp
has "the trace, when the clock stays" kept
put $boost/trigger hist:keys=common_timestamp:clock=mono
refused $boost/trigger $'hist:keys=pid:t=common_timestamp:clock=boot\nbad' EINVAL bad
has "a clock by name" '\[mono\]' trace_clock
: >$boost/trigger
same "triggers left" "$(listed $boost) $(listed $adjust) $(listed $victim) $(<$boost/enable)" '0 0 0 0'

mkdir instances/other
put instances/other/$boost/trigger 'hist:name=far:keys=pid:x=pid:onmax($x).snapshot()'
put instances/other/$adjust/trigger 'hist:keys=pid:vals=$x'
refused $adjust/trigger 'hist:keys=pid:vals=$x' EINVAL '$x'
rmdir instances/other || fail "an instance with histograms stays"
