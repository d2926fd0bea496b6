#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A user event whose process has exited is removed when its last user goes away.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e user_events_data ] || skip "no CONFIG_USER_EVENTS"
event=events/user_events/brief
gone() { [ ! -e $event ]; }

# outlives WHAT COMMAND...: the event stays for what the command sets up.
outlives() {
	local program

	coproc announce 'brief u32 n'
	# The shell unsets this as soon as it has seen the program end.
	program=$COPROC_PID
	read -r -u "${COPROC[0]}"
	"${@:2}"
	kill "$program"
	wait "$program"
	sleep 0.2
	[ -e $event ] || fail "the event has gone under $1"
}

start_perf() {
	exec {said}< <(exec follow $$ $event/id <>/tmp/input)
	perf=$!
	read -r -u "$said"
}
mkfifo /tmp/input
outlives perf start_perf
kill "$perf"
eventually "gone after perf" gone

outlives "an event probe" add dynamic_events 'e:above/brief user_events.brief'
add dynamic_events -:above/brief
eventually "gone after the event probe" gone

outlives "a histogram" put $event/trigger hist:keys=n
add $event/trigger '!hist:keys=n'
eventually "gone after the histogram" gone
