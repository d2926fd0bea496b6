#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# $duration holds when a call ends on another CPU, and a probe may time the clock that it reads.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/../kprobes/common.bash"

needs FPROBE_EVENTS
(($(nproc) > 1)) || skip "it needs two CPUs"
values=/sys/module/probe_values/parameters

load probe_values
for probe in 'r:t/x values_wait' 'f:t/x values_wait%return'; do
	put dynamic_events "$probe ns=\$duration own=\$retval:u64"
	put events/t/x/enable 1
	for from in 0 1 0 1; do
		pin $from
		: >trace
		put $values/hop 2000
		read -r cpu ns own < <(sed -nE 's/.* \[00([0-9])\] .* ns=([0-9]+) own=([0-9]+)$/\1 \2 \3/p' trace)
		same "the CPU of the return" "$cpu" $((1 - from))
		within "$probe, between the times inside and outside" "$ns" "$own" "$(<$values/outside)"
	done
	put events/t/x/enable 0
done

sources=/sys/devices/system/clocksource/clocksource0 driver=arch_counter_read
read -r before <$sources/current_clocksource
if [ "$HOSTTYPE" = x86_64 ]; then
	put $sources/current_clocksource acpi_pm
	driver=acpi_pm_read
fi
put dynamic_events "f:t/x $driver%return ns=\$duration"
: >trace
put events/t/x/enable 1
put $values/spin 0
put events/t/x/enable 0
put $sources/current_clocksource "$before"
has "the clock's other callers" " x: \(ktime_get\+.* <- $driver\) ns=[0-9]+$"
# Each hit reads the clock twice. Others, such as SRCU, read the same clock now and then.
within "the probe's own readings" "$(count ktime_get_mono_fast_ns)" 0 $(($(count ' x: ') / 2))
lacks "missed hits" hits-missed
: >dynamic_events
