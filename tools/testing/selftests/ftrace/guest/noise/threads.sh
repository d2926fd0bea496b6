#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The measuring threads follow their CPUs, the settings and the instances.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
online=/sys/devices/system/cpu/cpu1/online
settings osnoise runtime_us=1000 period_us=20000 timerlat_period_us=20000
settings hwlat_detector width=1000 window=20000 mode=per-cpu

for pair in osnoise:osnoise timerlat:timerlat hwlat:hwlatd; do
	name=${pair#*:}
	put current_tracer "${pair%:*}"
	same "$pair" "$(threads "^$name")" "$name/0 $name/1"
	put $online 0
	same "$pair with a CPU down" "$(threads "^$name")" "$name/0"
	put $online 1
	same "$pair with it up again" "$(threads "^$name")" "$name/0 $name/1"
	put tracing_on 0
	same "$pair with tracing off" "$(threads "^$name")" ''
	put tracing_on 1
	# rtla moves the threads at once. Nothing here forks, so the last PID is that of one of them.
	read -r _ _ _ _ last </proc/loadavg
	read -ra stat <"/proc/$last/stat"
	[[ ${stat[1]} != "($name/"* ]] || same "PF_NO_SETAFFINITY of ${stat[1]}" $((stat[8] & 0x4000000)) 0
	same "$pair with tracing on" "$(threads "^$name")" "$name/0 $name/1"
done
put hwlat_detector/mode none
same "after a change of mode" "$(threads ^hwlatd)" hwlatd

mkdir instances/noise
put instances/noise/current_tracer timerlat
refused current_tracer osnoise EBUSY 'instance noise runs timerlat'
put current_tracer nop
put instances/noise/current_tracer hwlat
refused current_tracer hwlat EBUSY 'running in instance noise'

put instances/noise/current_tracer osnoise
put current_tracer osnoise
put osnoise/cpus 1
same "one workload for two instances" "$(threads ^osnoise)" osnoise/1
eventually "the instance's records" shows 'osnoise/1-.*\[001\]' instances/noise/trace
rmdir instances/noise
fresh
eventually "records after the other has gone" shows 'osnoise/1-.*\[001\]'
# The thread may end before taskset has read the new affinity back.
taskset -pc 0 "$(pgrep osnoise/1)" &>/dev/null || true
gone() { [ -z "$(threads ^osnoise)" ]; }
eventually "the end of a thread that was moved" gone

# rtla sets the threads' priority before it enables tracing.
put current_tracer nop
put tracing_on 0
put current_tracer timerlat
same "threads of a tracer chosen with tracing off" "$(threads ^timerlat)" timerlat/1

# A write that needs threads which cannot be made is refused, and undone.
# without_threads FILE TEXT
without_threads() {
	local before limit

	before=$(cat "$1")
	read -r limit </proc/sys/kernel/threads-max
	: >error_log
	echo 1 >/proc/sys/kernel/threads-max
	echo "$2" 2>/tmp/refusal >"$1"
	echo "$limit" >/proc/sys/kernel/threads-max
	has "$1: the errno" 'Resource temporarily unavailable' /tmp/refusal
	has "$1: the reason" 'cannot start the measuring threads' error_log
	same "$1: its value" "$(cat "$1")" "$before"
	same "$1: threads" "$(threads '^(osnoise|timerlat|hwlatd)')" ''
}
put tracing_on 1
without_threads osnoise/cpus 0
put tracing_on 0
without_threads tracing_on 1
put current_tracer nop
put tracing_on 1
for tracer in hwlat osnoise timerlat; do
	without_threads current_tracer $tracer
done
put current_tracer hwlat
without_threads hwlat_detector/mode per-cpu
put tracing_on 1
same "threads once they can be had again" "$(threads ^hwlatd)" hwlatd
