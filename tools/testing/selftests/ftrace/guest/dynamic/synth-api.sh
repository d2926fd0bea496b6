#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module makes, records and deletes synthetic events.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e synthetic_events ] || skip "no CONFIG_SYNTH_EVENTS"
fire() { put /sys/module/synth_api/parameters/fire "$1"; }
bodies() { records | sed -E 's/^.*[0-9]{6}: //; s/\+0x0\/0x[0-9a-f]+$//; s/gfp=[0-9a-f]+/gfp=/'; }

load synth_api
same "its events" "$(<synthetic_events)" "plain	u64 n; char[16] text; s8 small
varied	char[] text; char[] bad; long[] stack; gfp_t gfp
left	char[] text"
has "a refusal of the module's" "synthetic_events: error: .*'no-name'" error_log
refused synthetic_events '!plain' EBUSY 'a module'

fire 1
same "records while off" "$(records)" ""
mkdir instances/other
put instances/other/events/synthetic/enable 1
put events/synthetic/enable 1
fire 2
wanted='plain: n=2 text=at once small=-3
varied: text=two\nlines bad=(fault) stack=STACK:
=> schedule
=> kfree
gfp= (GFP_KERNEL)
plain: n=2 text=in order small=127
plain: n=2 text=by name small=0'
same "the records" "$(bodies)" "$wanted"
same "records in an instance that was not asked for" "$(records instances/other/trace)" ""
rmdir instances/other
rmmod synth_api 2>/dev/null && fail "the owner of an enabled event was unloaded"

put events/synthetic/varied/enable 0
put events/synthetic/plain/filter 'n == 4 && text ~ "by*"'
fire 3; fire 4
wanted+=$'\nplain: n=4 text=by name small=0'
same "the records after a filter" "$(bodies)" "$wanted"

put events/synthetic/enable 0
put events/synthetic/plain/trigger 'traceoff if n == 6'
fire 5; same "tracing_on before the trigger" "$(<tracing_on)" 1
fire 6; same "tracing_on after a trigger on an event that is off" "$(<tracing_on)" 0
put events/synthetic/plain/trigger '!traceoff'

unload synth_api
same "the records after the module has gone" "$(bodies)" "$wanted"
put events/synthetic/left/enable 1
put events/synthetic/left/enable 0
add synthetic_events '!left'
[ ! -e events/synthetic ] || fail "the group outlived its events"
