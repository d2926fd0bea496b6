#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A reset frees removed events, but not while their records can still be read.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e synthetic_events ] || skip "the kernel lacks CONFIG_SYNTH_EVENTS"
slab() {
	echo 3 >/proc/sys/vm/drop_caches
	# kmemleak keeps an object of its own for each allocation.
	tee /sys/kernel/slab/km*/shrink <<<1 >/dev/null
	awk '/^SUnreclaim/ { print $2 }' /proc/meminfo
}

# leave_record DIR: of an event that is then removed.
leave_record() {
	add synthetic_events 'gone int n'
	put "$1/events/synthetic/gone/enable" 1
	put events/signal/signal_generate/trigger 'hist:keys=sig:onmatch(signal.signal_generate).gone(sig) if sig == 28'
	kill -WINCH $$
	: >events/signal/signal_generate/trigger
	put "$1/events/synthetic/gone/enable" 0
	add synthetic_events '!gone'
}

mkdir instances/other
leave_record instances/other
put reset 1
has "another instance's record" ' gone: n=28$' instances/other/trace
rmdir instances/other

if [ -e events/sched/sched_switch/inject ]; then
	mkdir instances/other
	add synthetic_events 'made_up int n'
	put instances/other/events/synthetic/made_up/inject n=5
	put reset 1
	has "an injected record" ' made_up: n=5$' instances/other/trace
	rmdir instances/other
fi

leave_record .
put tracing_on 0
exec {reader}<trace
put reset 1
has "what a reader has left" ' gone: n=28$' <(cat <&"$reader")
exec {reader}<&-

needs_small_pages

# An instance with records of other events keeps none of these, and nor does an open marker.
exec 9>trace_marker
mkdir instances/busy
put instances/busy/trace_marker hello
come_and_go() {
	seq -f 'e%g u64 a; u32 b' "$1" >synthetic_events
	put events/synthetic/enable 1
	put events/synthetic/enable 0
	: >synthetic_events
	put reset 1
}
come_and_go 1
before=$(slab)
come_and_go 1000
# These removed events take about 700 KiB.
is_back() { (($(slab) < before + 300 * slow)); }
eventually "the memory is back" is_back
rmdir instances/busy
