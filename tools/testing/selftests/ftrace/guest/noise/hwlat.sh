#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# hwlat finds a gap and an NMI of known lengths, tells them apart, and leaves out what is shorter.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
load disturb
settings hwlat_detector width=10000 window=20000

# suffer KIND MICROSECONDS. Time is a count of instructions here, so there is no other gap.
suffer() {
	put tracing_on 1
	put tracing_thresh 1000
	put current_tracer hwlat
	began=$EPOCHSECONDS
	disturb "$1" 0 "$2"
	ended=$EPOCHSECONDS
	put tracing_on 0
	cp trace /tmp/trace
	most=$(<tracing_max_latency)
	put current_tracer nop
}

# found WHAT MICROSECONDS END: one line, with one gap between two rounds of the loop.
found() {
	same "$1: windows with a gap" "$(records /tmp/trace | wc -l)" 1
	has "$1: its line" "\[000\] d.... +[0-9.]+: #1 +inner/outer\(us\): +[0-9]+/[0-9]+ +ts:[0-9]+\.[0-9]{9} count:1$3\$" /tmp/trace
	within "$1: the inner gap" "$(largest '([0-9]+)/[0-9]+ +ts:' /tmp/trace)" 0 "$slack"
	outer=$(largest '[0-9]+/([0-9]+) +ts:' /tmp/trace)
	within "$1: the outer gap" "$outer" "$2" $(($2 + slack))
	same "$1: tracing_max_latency" "$most" "$outer"
	within "$1: its date" "$(largest 'ts:([0-9]+)\.' /tmp/trace)" "$began" "$ended"
}

suffer gap 900
same "what a gap below the threshold leaves" "$(records /tmp/trace)$most" 0
suffer gap 1100
found "a gap" 1100 ''

only_on x86_64 "the test module cannot send an NMI"
suffer nmi 3000
found "an NMI" 3000 ' nmi-total:[0-9]+ nmi-count:1'
within "its time" "$(largest 'nmi-total:([0-9]+)' /tmp/trace)" 3000 $((3000 + slack))

settings osnoise runtime_us=10000 period_us=10000
put tracing_on 1
put events/osnoise/nmi_noise/enable 1
put current_tracer osnoise
disturb nmi 0 3000
put tracing_on 0
same "NMIs that osnoise saw" "$(count nmi_noise:)" 1
within "its length, to osnoise" $(($(largest 'nmi_noise: .* duration ([0-9]+) ns') / 1000)) 3000 $((3000 + slack))
