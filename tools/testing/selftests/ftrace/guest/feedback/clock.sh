#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Calls made by the trace clock are neither traced nor counted. Other calls of its driver are.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

sources=/sys/devices/system/clocksource/clocksource0
if [ "$HOSTTYPE" = x86_64 ]; then
	grep -qw acpi_pm $sources/available_clocksource || skip "there is no clock source that can be traced"
	before=$(<$sources/current_clocksource)
	trap 'echo "$before" >$sources/current_clocksource' EXIT
	put $sources/current_clocksource acpi_pm
	driver=acpi_pm_read
else
	driver=arch_counter_read
fi

mkdir instances/{mono,raw,boot,graph,local}
put instances/mono/trace_clock mono
put instances/raw/trace_clock mono_raw
put instances/boot/trace_clock boot
put instances/graph/trace_clock tai
for in in instances/*; do
	put "$in/tracing_on" 0
	put "$in/set_ftrace_filter" "$driver check_kill_permission"
	put "$in/current_tracer" function
done
put instances/graph/current_tracer function_graph
put instances/graph/options/funcgraph-retaddr 1
put instances/boot/options/func-no-repeats 1

for in in instances/*; do put "$in/tracing_on" 1; done
pokes 50
sleep 0.05
for in in instances/*; do put "$in/tracing_on" 0; done

for in in instances/*; do
	same "what $in lost" "$(cat "$in"/per_cpu/cpu*/stats | awk '/overrun|dropped/ { n += $NF } END { print n }')" 0
	has "$in: the kernel's own use of the clock source" "$driver" "$in/trace"
	lacks "$in: the tracer's" "$driver.*<-ktime_get_raw_fast_ns" "$in/trace"
	# SRCU reads the fast mono clock too, now and then.
	within "$in: calls by the fast clocks" "$(count "$driver.*<-.*_fast_ns" "$in/trace")" 0 10
done
same "calls under mono" "$(count check_kill_permission instances/mono/trace)" 50
same "calls under local" "$(count check_kill_permission instances/local/trace)" 50

# A probe's triggers do not see them either.
rmdir instances/*
put trace_clock mono_raw
put kprobe_events "p:reading $driver"
put set_event 'reading sys_enter_kill'
put events/kprobes/reading/trigger hist:keys=common_cpu
pokes 200
add events/kprobes/reading/trigger hist:keys=common_cpu:pause
put tracing_on 0
within "hits in the histogram" "$(awk '/Hits:/ { print $2 }' events/kprobes/reading/hist)" 1 "$(count ' reading: ')"
add events/kprobes/reading/trigger '!hist:keys=common_cpu'
