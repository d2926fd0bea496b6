#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# timerlat wakes once a period, and tells a late interrupt from a late thread.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
# libtracefs' tests start the first tracer of this list in an instance.
has "the first tracer" '^timerlat ' available_tracers

load disturb
worst() { echo $(($(largest "context +$1 timer_latency +([0-9]+) ns") / 1000)); }
restart() { put current_tracer nop; put tracing_on 1; put current_tracer timerlat; }

put osnoise/timerlat_period_us 2000
restart
same "its policy" "$(ps -o cls=,rtprio= -C timerlat/0 | xargs)" 'FF 95'
# The RCU callbacks that programs leave behind can hold up the thread for several periods.
quiet 0.5
restart
quiet 0.25
put tracing_on 0
same "threads with tracing off" "$(threads timerlat/)" ''
read -r first last span < <(awk '/context +irq/ { n = substr($5, 2); if (!t) { f = n; t = $4 + 0 } e = $4 + 0 }
	END { printf "%d %d %.0f\n", f, n, (e - t) * 500 }' trace)
same "the first period" "$first" 1
within periods "$last" 100 1000
same "periods by the clock" "$span" $((last - 1))
same "interrupt records" "$(count 'context +irq')" "$last"
within "thread records" "$(count 'timerlat/0-.* context thread')" $((last - 1)) "$last"
within "an undisturbed thread" "$(worst thread)" 0 $((slow > 1 ? 1500 : 1000))
put options/raw 1
has "the option raw" '^[0-9]+ 0 [0-9]+ 1 1 [0-9]+$'
put options/raw 0

put osnoise/timerlat_period_us 500
put events/osnoise/enable 1
restart
disturb thread 0 5000
put tracing_on 0
within "the interrupt, with preemption off" "$(worst irq)" 0 500
within "the thread, with preemption off" "$(worst thread)" 4500 $((5000 + slack))
same tracing_max_latency "$(<tracing_max_latency)" "$(worst thread)"
blamed=$(($(largest 'thread_noise: +disturber:.* duration ([0-9]+) ns') / 1000))
within "the blame, from the interrupt on" "$blamed" $(($(worst thread) - slack)) "$(worst thread)"

restart
disturb masked 0 5000
put tracing_on 0
within "the interrupt, with interrupts off" "$(worst irq)" 4500 $((5000 + slack))
lacks "a stack that nobody asked for" 'stack trace'
put events/osnoise/enable 0

# stops LIMIT KIND CONTEXT: it stops after a record of CONTEXT, with the culprit's stack.
stops() {
	settings osnoise "$1=4000" print_stack=4000
	restart
	disturb "$2" 0 2000
	same "$1, not reached" "$(<tracing_on)" 1
	disturb "$2" 0 5000
	same "$1, reached" "$(<tracing_on)" 0
	same stacks "$(count '<stack trace>')" 1
	has "the culprit" '^ => disturb_(spin|thread)'
	[[ $(grep context trace | tail -n 1) =~ context\ +$3\  ]] || fail "$1 did not stop in the $3"
	has "the note" ': stop tracing hit on cpu 0$'
	put "osnoise/$1" 0
}
stops stop_tracing_us masked irq
stops stop_tracing_total_us thread thread

put osnoise/stop_tracing_us 4000
restart
disturb thread 0 5000
same "stop_tracing_us after a late thread" "$(<tracing_on)" 1

settings osnoise stop_tracing_us=0 print_stack=0 timerlat_period_us=5000 options=NO_OSNOISE_WORKLOAD
restart
same "a user-space thread" "$(timerlat-user 0 10 1000)" ok
same "its records" "$(count 'context +irq') $(count 'context thread') $(count user-ret)" '10 10 9'
within "its wakeup" "$(worst thread)" 0 $((3 * slack))
within "its return" "$(worst user-ret)" 1000 $((1000 + 4 * slack))
