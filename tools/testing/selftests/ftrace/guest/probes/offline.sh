#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A CPU that no grace period waits for runs no probe's triggers, and the hit counts as missed.
# boot: APPEND=lpj=8000000
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FPROBE_EVENTS HIST_TRIGGERS HOTPLUG_CPU
online=/sys/devices/system/cpu/cpu1/online

put dynamic_events 'f:dead arch_cpu_idle_dead'
add dynamic_events 'f:dying take_cpu_down'
put events/fprobes/dead/trigger hist:keys=common_cpu
put events/fprobes/dying/trigger hist:keys=common_cpu
put events/fprobes/enable 1
put $online 0
put $online 1
has "a hit on the way down" 'Hits: 1$' events/fprobes/dying/hist
has "one after the last grace period" 'Hits: 0$' events/fprobes/dead/hist
has "its count" '^# hits-missed: 1 by fprobes/dead$'

load hook_fprobe
run_case hook_fprobe offline
unload hook_fprobe
