#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A driver's own instance, conditional snapshots, trace_seq and exports.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load driver_api
own=instances/driver
same "its systems" "$(cd $own/events && echo */)" "ftrace/ signal/ timer/"
same "its events" "$(<$own/set_event)" signal:signal_deliver
has "trace_array_printk()" ': answer 42$' $own/trace
same "the conditional snapshot" "$(records $own/snapshot | sed 's/.*: //' | xargs)" "first second"
rmdir $own 2>/dev/null && fail "a driver's instance was removed"

put $own/set_event ''
before=$(</sys/module/driver_api/parameters/events)
put trace_marker exported; pokes 3
same "exported markers" "$(</sys/module/driver_api/parameters/markers)" 1
same "exported events" $(($(</sys/module/driver_api/parameters/events) - before)) 3
unload driver_api
[ ! -e $own ] || fail "the instance outlived its driver"
