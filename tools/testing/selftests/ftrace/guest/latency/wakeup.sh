#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The wakeup tracers time a task from its waking until it runs.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/latency/common.bash
. "${0%/*}/common.bash"

needs SCHED_TRACER
put options/function-trace 0
put current_tracer wakeup_$class
sleep 0.01
same "wakeup_$class, before any such task" "$(count sleep)" 0
refused snapshot 1 EBUSY wakeup_$class
refused options/overwrite 0 EINVAL overwrite
mkdir instances/second
put instances/second/current_tracer sched_switch
put instances/second/trace_marker kept
same "a second instance" "$(writes --truncate instances/second/current_tracer wakeup)" EBUSY
has "its trace after the refusal" 'mark_write: kept' instances/second/trace
rmdir instances/second

"${urgently[@]}" sleep 0.01 & sleeper=$!
wait $sleeper
put tracing_on 0
most=$(<tracing_max_latency)
within "the latency" "$most" 1 5000
has "the headline" "^# latency: $most us, "
has "the task" "\| task: (chrt|sleep)-$sleeper \(uid:0 nice:0 $policy\)"
has "its waking" " \+ \[000\] +$sleeper:$priority:R "
has "the switch to it" " ==> \[000\] +$sleeper:$priority:R "
: >trace
same "after truncating" "$(records | wc -l)" 0

put tracing_on 1
put current_tracer nop
put current_tracer wakeup_dl
chrt -f 42 sleep 0.01
same "wakeup_dl, for a task with no deadline" "$(<tracing_max_latency)" 0
chrt -d -T 1000000 -P 10000000 0 sleep 0.01
has "a deadline task" 'policy:6 '

put current_tracer wakeup
nice -n -5 sleep 0.01
has "any task" '^# wakeup latency trace'
