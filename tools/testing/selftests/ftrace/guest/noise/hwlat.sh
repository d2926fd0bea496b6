#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# hwlat finds an NMI of known length, and moves among the CPUs as told.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

settings hwlat_detector width=2000 window=20000
put current_tracer hwlat
same "its own threshold" "$(<tracing_thresh)" 10
affinity() { [[ $(taskset -pc "$(pgrep -x hwlatd)") = *": $1" ]]; }
eventually "a window on CPU 1" affinity 1
eventually "a window on CPU 0" affinity 0
taskset -pc 0,1 "$(pgrep -x hwlatd)" >/dev/null
unsteered() { [[ $(<hwlat_detector/mode) = '[none]'* ]]; }
eventually "the mode, once hwlatd is given an affinity" unsteered
put current_tracer nop
same "the threshold afterwards" "$(<tracing_thresh)" 0

only_on x86_64 "the test module cannot send an NMI"
load disturb
pin 0
put tracing_cpumask 2
put tracing_thresh 100000
settings hwlat_detector mode=round-robin window=1000000 width=1000000
put current_tracer hwlat
sleep 0.2
disturb nmi 1 200000
eventually "the NMI" shows nmi-count
put tracing_on 0
has "its line" '\[001\] d.... +[0-9.]+: #[0-9]+ +inner/outer\(us\): +[0-9]+/[0-9]+ +ts:[0-9]+\.[0-9]{9} count:[1-9][0-9]* nmi-total:[0-9]+ nmi-count:1$'
within "its time" "$(largest 'nmi-total:([0-9]+)')" 200000 900000
gap=$(grep -oE '[0-9]+/[0-9]+ +ts' trace | tr -cs 0-9 '\n' | sort -n | tail -n 1)
within "its gap" "$gap" 200000 1000000
same tracing_max_latency "$(<tracing_max_latency)" "$gap"

put current_tracer nop
put tracing_on 1
put osnoise/cpus 1
put events/osnoise/nmi_noise/enable 1
put current_tracer osnoise
sleep 0.2
disturb nmi 1 200000
put tracing_on 0
same "NMIs that osnoise saw" "$(count nmi_noise:)" 1
within "its length, to osnoise" "$(largest 'nmi_noise: .* duration ([0-9]+) ns')" 200000000 900000000
