#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Unloading a module keeps its records, and all others, readable.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load specimen
mkdir instances/other
put instances/other/set_event specimen:numbers
put set_event 'specimen:*'
put events/specimen/texts/trigger stacktrace:0
put trace_marker bystander
echo 7 >/sys/module/specimen/parameters/numbers
printf hello >/sys/module/specimen/parameters/texts
exec {open}<events/specimen/numbers/enable

put events/sched/sched_kthread_stop/trigger enable_event:specimen:helpers
rmmod specimen 2>/dev/null && fail "a trigger's target was unloaded"
put events/sched/sched_kthread_stop/trigger '!enable_event:specimen:helpers'
unload specimen

has "the marker" 'mark_write: bystander$'
has "numbers" ' numbers: s1=0x7 \(7\) .* u8=0x7 \(7\)$'
has "strings" ' texts: full=hell dynamic=hello relative=hello pointer=\(0xf[0-9a-f]+\) '
has "the other instance" ' numbers: s1=0x7 ' instances/other/trace
[ ! -e events/specimen ] || fail "its directory is still there"
lacks "the list" specimen available_events
cat <&"$open" 2>/tmp/error && fail "a file of a removed event can be read"
has "reading it" 'No such device' /tmp/error

load specimen
put set_event specimen:numbers
echo 8 >/sys/module/specimen/parameters/numbers
same "old and new records" "$(count 'numbers: s1=0x7') $(count 'numbers: value=8')" "1 1"
unload specimen
rmdir instances/other
