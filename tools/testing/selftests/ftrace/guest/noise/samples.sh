#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The samples as events, and the alignment of timerlat's threads.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs TIMERLAT_TRACER

trap 'echo 1 >reset' EXIT

# sampled TRACER COUNT: run it until its event has come so many times.
sampled() {
	put "events/osnoise/$1_sample/enable" 1
	put current_tracer "$1"
	eventually "$1's events" awk "/ $1_sample: / { n++ } END { exit n < $2 }" trace
	put tracing_on 0
}

put osnoise/runtime_us 20000
put osnoise/period_us 100000
sampled osnoise 2
has "osnoise's event" ' osnoise_sample: runtime=[0-9]{5,} noise=[0-9]+ max_sample=[0-9]+ hw_count='
put reset 1

put trace_clock mono
put osnoise/timerlat_period_us 100000
put osnoise/timerlat_align_us 30000
put osnoise/options TIMERLAT_ALIGN
sampled timerlat 24
same "the event beside the record" \
	"$(awk '/timerlat_sample: .* seqnum=2 context=0/ { print substr($(NF - 2), 15) }' trace | sort)" \
	"$(awk '/ #2 +context +irq / { print $(NF - 1) }' trace | sort)"

# A record's time less its latency is a little after the timer's expiry. Take each CPU's earliest.
apart=$(awk '/ context +irq / {
		phase = ($4 * 1e6 - $(NF - 1) / 1e3 - first) % 100000
		if (!first) { first = $4 * 1e6 - $(NF - 1) / 1e3 - 50000; phase = 50000 }
		if (!($2 in least) || phase < least[$2]) least[$2] = phase
	}
	END { gap = least["[000]"] - least["[001]"]; printf "%d", gap < 0 ? -gap : gap }' trace)
within "microseconds between the CPUs" "$apart" 29000 31000
