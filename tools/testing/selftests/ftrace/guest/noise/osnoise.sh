#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# osnoise attributes noise of known kind and length to its source, and only to that.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
load disturb
settings osnoise runtime_us=10000 period_us=10000
put events/osnoise/enable 1

# suffer KIND MICROSECONDS: leaves the trace in /tmp/trace.
suffer() {
	put tracing_on 1
	put current_tracer osnoise
	disturb "$1" 0 "$2"
	quiet 0.015
	put tracing_on 0
	# Up to the last period that was summed up.
	tac trace | sed -nE '/: [0-9]+ +[0-9]+ +[0-9.]+ /,$p' | tac >/tmp/trace
	most=$(<tracing_max_latency)
	put current_tracer nop
}
longest() { echo $(($(largest "$1 start [0-9.]+ duration ([0-9]+) ns" /tmp/trace) / 1000)); }

suffer irq 5000
within "an interrupt" "$(longest 'irq_noise: [a-z_]+:[0-9]+')" 5000 $((5000 + slack))
within "the gap that it made" "$(longest sample_threshold:)" 5000 $((5900 + slack))
within tracing_max_latency "$most" 5000 $((5900 + slack))

suffer softirq 5000
within "a softirq" "$(longest 'softirq_noise: +HRTIMER:8')" $((5000 - slack)) $((5000 + slack))
within "interrupts beside it" "$(longest 'irq_noise: [a-z_]+:[0-9]+')" 0 "$slack"

suffer irq-in-softirq 2000
within "an interrupt in a softirq" "$(longest 'irq_noise: [a-z_]+:[0-9]+')" 2000 $((2000 + slack))
within "that softirq, without it" "$(longest 'softirq_noise: +HRTIMER:8')" $((4000 - slack)) $((4000 + slack))

suffer thread 5000
within "a thread" "$(longest 'thread_noise: +disturber:[0-9]+')" $((5000 - slack)) $((5000 + slack))
lacks "the measuring thread as noise" 'thread_noise: +osnoise/' /tmp/trace

# The summaries agree with the events. The machine is exact, so no gap is without a cause.
read -r noise hw irqs softirqs others wrong < <(awk '$5 ~ /^[0-9]+$/ && NF == 13 {
	noise += $6; hw += $9; irqs += $11; softirqs += $12; others += $13
	share = 100 * ($5 - $6) / $5; wrong += $7 < share - 0.0001 || $7 > share + 0.0001
} END { print noise, hw, irqs, softirqs, others, wrong }' /tmp/trace)
same "interrupts counted" "$irqs" "$(count ' irq_noise: ' /tmp/trace)"
same "softirqs counted" "$softirqs" "$(count ' softirq_noise: ' /tmp/trace)"
same "threads counted" "$others" "$(count ' thread_noise: ' /tmp/trace)"
same "gaps without a cause" "$hw" "$(count ' interference 0$' /tmp/trace)"
same "wrong shares of the CPU" "$wrong" 0
gaps=$(awk '/sample_threshold:/ { ns += $9 } END { print int(ns / 1000) }' /tmp/trace)
within "noise, as the sum of the gaps" "$noise" $((gaps - 20)) "$gaps"

put tracing_thresh 3000
suffer irq 5000
same "gaps above tracing_thresh" "$(count sample_threshold: /tmp/trace)" 1
put tracing_thresh 0

# This shell's own work counts towards the total, so the times grow with its slowness.
settings osnoise period_us=$((10000 * slow)) runtime_us=$((10000 * slow))
for limit in stop_tracing_us stop_tracing_total_us; do
	put osnoise/$limit $((4000 * slow))
	put tracing_on 1
	put current_tracer osnoise
	disturb irq 0 $((1000 * slow))
	same "$limit, not reached" "$(<tracing_on)" 1
	disturb irq 0 $((5000 * slow))
	eventually "$limit, reached" stopped
	[[ $(tail -n 1 trace) = *': stop tracing hit on cpu 0' ]] || fail "the trace ends: $(tail -n 1 trace)"
	put current_tracer nop
	put osnoise/$limit 0
done

put osnoise/options NO_OSNOISE_WORKLOAD
put tracing_on 1
put current_tracer osnoise
disturb irq 0 5000
put tracing_on 0
cat trace >/tmp/trace
within "an interrupt, with no workload" "$(longest 'irq_noise: [a-z_]+:[0-9]+')" 5000 $((5000 + slack))
lacks "a workload" 'osnoise/0|sample_threshold' /tmp/trace
