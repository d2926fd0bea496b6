#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A CPU without a tick, in a kernel without preemption, is traced exactly and stays without one.
# boot: CPUS=2 APPEND="nohz_full=1 preempt=none"
# On PREEMPT_RT the host's RCU sets off its own checker while it boots so, with tracing off.
# excuse-console: Unsafe read of RCU_NOCB offloaded state
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs NO_HZ_FULL
same "CPUs without a tick" "$(</sys/devices/system/cpu/nohz_full)" 1
ticks() { awk '/^ *LOC:|arch_timer/ { sum += $3 } END { print sum }' /proc/interrupts; }

put set_event sys_enter_kill
for tracer in function function_graph; do
	put current_tracer $tracer
	put buffer_size_kb 4096
	fresh
	(pin 1; pokes 25; put tracing_on 0)
	same "calls under $tracer" "$(count 'check_kill_permission( <-|\(\))' per_cpu/cpu1/trace)" 25
	same "events under $tracer" "$(count 'sys_kill\(pid' per_cpu/cpu1/trace)" 25

	# A task that stays in user space is left alone, and does not hold up the tracer's end.
	put tracing_on 1
	taskset -c 1 bash -c 'while :; do :; done' &
	sleep 2
	before=$(ticks)
	sleep 2
	within "ticks in two seconds of $tracer" $(($(ticks) - before)) 0 $((slow > 1 ? 50 : 20))
	put current_tracer nop
	kill $!
	wait
done
