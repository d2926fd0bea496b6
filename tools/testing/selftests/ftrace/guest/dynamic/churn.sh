#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# When event type numbers are reused, a record prints as its own event or not at all.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e synthetic_events ] || skip "no CONFIG_SYNTH_EVENTS"
slab() { echo 2 >/proc/sys/vm/drop_caches; awk '/^SUnreclaim:/ { print $2 }' /proc/meminfo; }
round() {
	cat /tmp/lines >synthetic_events || fail "round $1 was refused$(last_error)"
	put events/synthetic/enable 1
	put events/synthetic/enable 0
}

load synth_api
put events/synthetic/plain/enable 1
put /sys/module/synth_api/parameters/fire 7
put events/synthetic/plain/enable 0
id=$(<events/synthetic/plain/id)
unload synth_api
printf 'e%d u8 n\n' {1..3000} >/tmp/lines

round 1; round 2
same "records after 3000 more events" "$(count ' plain: n=7 ')" 3
for n in 3 4; do round $n; done
early=$(slab)
for ((n = 5; n <= 20; n++)); do round $n; done
same "records after 57000 more" "$(count ": Unknown type $id$")" 3
within "KiB of slab that they took" $(($(slab) - early)) -10000 4000

round 21; round 22
same "records after the numbers ran out" "$(records)" ""
has "the loss of the trace" 'the trace was cleared' error_log
put synthetic_events ''
