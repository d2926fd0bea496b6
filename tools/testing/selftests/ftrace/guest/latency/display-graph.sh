#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# display-graph draws the calls within a critical section, with their durations.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/latency/common.bash
. "${0%/*}/common.bash"

needs SCHED_TRACER
lead='^ +[0-9]+ us \|   0\) .{14} \|  .{5} \| '
put options/display-graph 1
put current_tracer wakeup_$class
"${urgently[@]}" sleep 0.01 & sleeper=$!
wait $sleeper
put tracing_on 0
has "the heading" '^#   REL TIME      CPU  TASK/PID       \|\|\|\|     DURATION '
has "the waking" "$lead {14}\|  /\* .* \+ \[000\] +$sleeper:$priority:R .* \*/$"
has "a call that returned" "$lead. +[0-9]+\.[0-9]+ us +\| +pick_task_$class(\.llvm\.[0-9]+)?\(\);$"
has "the switch" "$lead {14}\| +/\* .* ==> \[000\] +$sleeper:$priority:R "
lacks "a call from before the waking" 'do_nanosleep\(\) \{'

put options/display-graph 0
same "the worst case, after the change" "$(<tracing_max_latency)" 0
put tracing_on 1
"${urgently[@]}" sleep 0.01
has "a list again" "us.: pick_task_$class(\.llvm\.[0-9]+)? <-"
