#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# hwlat moves among the CPUs as told.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
# Tuning daemons give kthreadd an affinity, which its children inherit.
trap 'taskset -p 3 2 >/dev/null' EXIT
taskset -p 1 2 >/dev/null
settings hwlat_detector width=2000 window=20000
put current_tracer hwlat
same "its own threshold" "$(<tracing_thresh)" 10
affinity() { [[ $(taskset -pc "$(pgrep -x hwlatd)") = *": $1" ]]; }
eventually "a window on CPU 1" affinity 1
eventually "a window on CPU 0" affinity 0
taskset -pc 0,1 "$(pgrep -x hwlatd)" >/dev/null
unsteered() { [[ $(<hwlat_detector/mode) = '[none]'* ]]; }
eventually "the mode, once hwlatd is given an affinity" unsteered
put current_tracer nop
same "the threshold afterwards" "$(<tracing_thresh)" 0

put tracing_cpumask 2
settings hwlat_detector mode=round-robin
put current_tracer hwlat
for _ in {1..5}; do
	affinity 1 || fail "hwlatd is not kept to tracing_cpumask"
	sleep 0.03
done
