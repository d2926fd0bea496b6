#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 64 CPUs on two nodes, most of them never online. Each per-CPU buffer is on its CPU's node.
# boot: CPUS=64 NODES=2 APPEND="maxcpus=4 lpj=8000000"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs ACPI_NUMA
(($(getconf _NPROCESSORS_CONF) == 64)) || skip "the kernel's CONFIG_NR_CPUS is below 64"
online=(0 1 2 3 60 61)
free_on() { awk '/MemFree/ { print int($4 / 1024) }' "/sys/devices/system/node/node$1/meminfo"; }

mkdir instances/graph
put instances/graph/set_ftrace_filter check_kill_permission
put instances/graph/current_tracer function_graph
put set_ftrace_filter check_kill_permission
put current_tracer function
put set_event syscalls:sys_enter_kill
# These two come while it is tracing.
put /sys/devices/system/cpu/cpu60/online 1
put /sys/devices/system/cpu/cpu61/online 1
for cpu in "${online[@]}"; do
	pin "$cpu"
	pokes 1
done
cpus() { sed -nE "s/^$1.*/\1/p" "${2:-trace}" | sed -E 's/^0+(.)/\1/' | xargs; }
same "calls" "$(cpus '.*\[([0-9]+)\].* check_kill_permission')" "${online[*]}"
same "events" "$(cpus '.*\[([0-9]+)\].* sys_kill\(')" "${online[*]}"
same "the graph" "$(cpus ' *([0-9]+)\).* check_kill_permission' instances/graph/trace)" "${online[*]}"

put tracing_on 0
trace-cmd extract -o /tmp/trace.dat >/tmp/said 2>&1 || fail "trace-cmd extract: $(</tmp/said)"
same "events in binary" "$(trace-cmd report /tmp/trace.dat | count sys_enter_kill -)" ${#online[@]}
same "a CPU that never came" "$(records per_cpu/cpu63/trace)" ""
same "complaints" "$(<error_log)" ""

for node in 0 1; do
	cpu=$((60 + node))
	[ -e /sys/devices/system/node/node$node/cpu$cpu ] || fail "CPU $cpu is not on node $node"
	pin $((1 - node))
	before=$(free_on $node)
	put per_cpu/cpu$cpu/buffer_size_kb 204800
	within "MiB that its buffer takes from node $node" $((before - $(free_on $node))) 170 230
done
