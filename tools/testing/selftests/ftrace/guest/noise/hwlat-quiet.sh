#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a machine without gaps, hwlat records nothing.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
settings hwlat_detector width=2000 window=10000
put current_tracer hwlat
status=/proc/$(pgrep -x hwlatd)/status

# The thread sleeps once in each window.
look() {
	[[ $(<"$status") =~ [^n]voluntary_ctxt_switches:[[:space:]]+([0-9]+) ]]
	sleeps=${BASH_REMATCH[1]} now=${EPOCHREALTIME/./}
}
look
first=$sleeps since=$now
sleep 0.2
look
within "microseconds in a window" $(((now - since) / (sleeps - first))) 9000 12500
same records "$(records)" ''
same tracing_max_latency "$(<tracing_max_latency)" 0
