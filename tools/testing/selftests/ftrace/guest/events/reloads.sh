#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A ":mod:" entry of set_event holds for every load, and an event that was disabled stays so.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

listed() { sed 's/^specimen://' "${1:-set_event}" | sort | paste -sd ' '; }

# loads WHAT EVENTS: each of two loads enables these.
loads() {
	for turn in first second; do
		load specimen
		same "$1, $turn load" "$(listed)" "$2"
		unload specimen
	done
}

mkdir instances/other
put instances/other/set_event numbers:mod:specimen
for turn in 1 2 3; do
	load specimen
	put /sys/module/specimen/parameters/numbers 7
	unload specimen
	same "records in an instance" "$(count 'numbers: ' instances/other/trace)" $turn
done
loads "the top level meanwhile" ''
rmdir instances/other

load specimen
put set_event :mod:specimen
all=$(listed) rest=$(grep -v :texts set_event | listed -)
unload specimen
same "while it is away" "$(<set_event)" '*:*:mod:specimen'
loads "written while it was loaded" "$all"

for disable in 'put events/specimen/texts/enable 0' 'add set_event !texts' 'add set_event !t*:mod:specimen'; do
	put set_event :mod:specimen
	load specimen
	$disable
	unload specimen
	same "after $disable" "$(paste -sd ' ' set_event)" '*:*:mod:specimen !specimen:texts:mod:specimen'
	loads "after $disable" "$rest"
done
put set_event "$(<set_event)"
loads "written back" "$rest"
add set_event '!specimen:texts:mod:specimen'
loads "disabled twice" "$rest"
load specimen
put events/specimen/texts/enable 1
unload specimen
loads "enabled again" "$all"

put set_event ':mod:specimen !texts:mod:specimen'
loads "an exception from the start" "$rest"

for disable in 'put events/specimen/enable 0' 'put events/enable 0' 'add set_event !:mod:specimen' 'put reset 1'; do
	put set_event :mod:specimen
	load specimen
	$disable
	unload specimen
	same "after $disable" "$(<set_event)" ''
	loads "after $disable" ''
done

# Only an entry with ":mod:" lasts.
load specimen
put set_event 'specimen:numbers texts:mod:specimen'
unload specimen
loads "a plain entry" texts
: >set_event
