#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Nobody waits for a CPU that has reported itself dead. It must still return from
# traced calls, and must not write to a ring buffer that may be resized by then.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

online=/sys/devices/system/cpu/cpu1/online
bring_up() { echo 1 >$online; }

[ -e $online ] || skip "no CPU hotplug"
load linger report="0x$(sed -n 's/ [Tt] cpuhp_ap_report_dead$//p' /proc/kallsyms)"
put set_ftrace_filter 'cpuhp_ap_report_dead take_cpu_down'
put tracing_thresh 1	# only returns are recorded
put current_tracer function_graph
put $online 0

put buffer_size_kb 64
put /sys/module/linger/parameters/held 0
eventually "its return is counted as dropped" grep -qx 'dropped events: 1' per_cpu/cpu1/stats
has "its way down" take_cpu_down per_cpu/cpu1/trace
lacks "its last calls" cpuhp_ap_report_dead per_cpu/cpu1/trace

eventually "firmware has seen it stop, and starts it again" bring_up
unload linger
