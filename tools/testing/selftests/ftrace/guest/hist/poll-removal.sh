#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A poll() on a hist file ends when the event is removed, whether or not it has a histogram.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e synthetic_events ] || skip "the kernel lacks CONFIG_SYNTH_EVENTS"

asleep() { grep -qE 'poll|select' "/proc/$1/wchan"; }

# outlives FILE COMMAND...: wait on FILE, and be woken by COMMAND.
outlives() {
	# shellcheck disable=SC2016
	perl -e 'open F, shift or die; vec($f, fileno F, 1) = 1; exit !select $f, undef, undef, 20' "$1" &
	eventually "the wait on $1" asleep $!
	"${@:2}"
	SECONDS=0
	wait $! || fail "the wait on $1 timed out"
	within "seconds until the wait on $1 ended" $SECONDS 0 10
}

mkdir instances/other
for dir in . instances/other; do
	add synthetic_events 'doomed u64 n'
	outlives $dir/events/synthetic/doomed/hist add dynamic_events -:synthetic/doomed
done
rmdir instances/other

load specimen
outlives events/specimen/numbers/hist unload specimen
