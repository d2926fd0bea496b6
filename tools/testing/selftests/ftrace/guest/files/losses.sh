#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Whatever a full ring loses is counted, in the header, in stats and in the pipe.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

stat_of() { sed -n "s/^$1: //p" per_cpu/cpu0/stats; }
flood() { for n in {1..1000}; do echo "$n"; done >trace_marker 2>/dev/null; }

put buffer_size_kb 8
pin 0
flood
pin 1
put trace_marker late
kept=$(count '\[000\]')
lost=$((1000 - kept))
within "records kept" "$kept" 100 999
same "the newest are kept" "$(sed -n 's/.*\[000\].*: //p' trace)" "$(seq $((lost + 1)) 1000)"
has "the header" "entries-written: $((kept + 1))/1001 "
same "stats" "$(stat_of entries) $(stat_of overrun) $(stat_of 'dropped events')" "$kept $lost 0"
same "where CPU 1 joins" "$(tail -n 2 trace | head -n 1)" "##### CPU 1 buffer started ####"
put options/annotate 0
lacks "the notice under noannotate" 'buffer started'

put tracing_on 0
timeout $((20 * slow)) cat trace_pipe >/tmp/pipe || fail "the pipe did not end"
same "the pipe's first line" "$(head -n 1 /tmp/pipe)" "CPU:0 [LOST $lost EVENTS]"
same "notices of loss" "$(count LOST /tmp/pipe)" 1
same "stats after reading" "$(stat_of entries) $(stat_of 'read events')" "0 $kept"

put options/overwrite 0
pin 0
fresh
flood
kept=$(records | wc -l)
within "records kept without overwrite" "$kept" 100 999
same "the oldest are kept" "$(records | sed 's/.*: //')" "$(seq "$kept")"
same "stats without overwrite" "$(stat_of overrun) $(stat_of 'dropped events')" "0 $((1000 - kept))"
same "the fields of stats" "$(cut -d : -f 1 per_cpu/cpu0/stats | tr '\n' ,)" \
	"entries,overrun,commit overrun,bytes,oldest event ts,now ts,dropped events,read events,"
