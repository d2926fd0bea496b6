#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Events on tracepoints, also on those of a module that comes and goes.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -qF 't[:[<group>/][<event>]] <tracepoint>' README || skip "the kernel lacks CONFIG_FPROBE_EVENTS"

# Two probes and the tracepoint's own event each see a hit once.
add dynamic_events 't signal_generate sig=$arg1:s32'
add dynamic_events 't:tracepoints/again signal_generate'
put events/tracepoints/enable 1
put events/signal/signal_generate/enable 1
for _ in 1 2 3; do kill -WINCH $$; done
same "one probe" "$(count "$mine signal_generate: \(__probestub_signal_generate\+[^)]+\) sig=28$")" 3
same "the other" "$(count "$mine again: ")" 3
same "the event" "$(count "$mine signal_generate: sig=28 ")" 3
put events/enable 0

refused dynamic_events 't:x/y sched-switch' EINVAL "'sched-switch' cannot be a tracepoint's name"
refused dynamic_events 't:x/y kfree%return' EINVAL "takes no '%return'"

fire() { fresh; put /sys/module/specimen/parameters/helpers 7; count ' early: .* value=7$'; }
put dynamic_events 't:x/early helpers value=$arg1:s32'
put events/x/early/enable 1
for round in 1 2; do
	load specimen
	same "hits in round $round" "$(fire)" 1
	unload specimen
	same "traced functions without the module" "$(hooked)" ""
done
put events/x/early/enable 0
load specimen
same "hits while off" "$(fire)" 0
put events/x/early/enable 1
same "hits when on again" "$(fire)" 1
add dynamic_events 't:x/late helpers'
unload specimen
put events/x/enable 0
: >dynamic_events
same "probes left" "$(<dynamic_events)" ""
