#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Everything is traced, idle tasks too, while a CPU comes and goes.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

online=/sys/devices/system/cpu/cpu1/online
[ -e $online ] || skip "no CPU hotplug"

put tracing_cpumask 2
put options/funcgraph-proc 1
put $online 0
put current_tracer function_graph
for _ in 1 2 3 4; do
	put $online 1
	put $online 0
done
put $online 1
put set_ftrace_filter 'do_idle cpu_startup_entry'
fresh
taskset -c 1 sleep 0.1
taskset -c 1 sleep 0.1
put tracing_on 0
has "the idle task, with no frames left from before" '^ 1\) +<idle>-0 +\|.*\|  (  )?do_idle\('
