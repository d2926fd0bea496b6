#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_event selects events by their module, which may be loaded later.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

listed() { sort "${1:-set_event}" | paste -sd ' '; }

load specimen
ALL=$(grep '^specimen:' available_events | listed -)
put set_event :mod:specimen
same "a module that is there" "$(listed)" "$ALL"
add set_event 'sched_switch !t*:mod:specimen'
same "some of it off" "$(listed)" "sched:sched_switch ${ALL/ specimen:texts/}"
add set_event '!:mod:specimen'
same "all of it off" "$(listed)" sched:sched_switch
refused set_event sched_switch:mod:specimen EINVAL "has no event"
refused set_event '!:mod:absent' EINVAL absent
refused set_event ':mod:spec*' EINVAL 'spec*'
refused set_event ":mod:$(printf 'm%.0s' {1..56})" EINVAL "cannot be a module's name"
unload specimen

mkdir instances/other
put instances/other/set_event :mod:specimen
put set_event 'numbers:mod:specimen specimen:typo:mod:specimen :mod:never-loaded :mod:never_loaded'
waiting='*:*:mod:never_loaded numbers:mod:specimen specimen:typo:mod:specimen'
same "words that wait" "$(listed)" "$waiting"
put set_event "$(<set_event)"
same "written back" "$(listed)" "$waiting"
refused set_event ':mod:another bogus' EINVAL bogus

: >error_log
load specimen
same "once it has come" "$(listed)" '*:*:mod:never_loaded specimen:numbers'
same "in an instance" "$(listed instances/other/set_event)" "$ALL"
has "a word that matched nothing" "the module 'specimen' was loaded, but has no such event" error_log
echo 7 >/sys/module/specimen/parameters/numbers
same "records" "$(count 'numbers: value=7') $(count 'numbers: value=7' instances/other/trace)" "1 1"
unload specimen
same "once it has gone" "$(listed)" "$waiting"
rmdir instances/other

for forget in 'add set_event !:mod:never_loaded' 'put events/enable 0' 'put reset 1'; do
	put set_event :mod:never_loaded
	$forget
	same "after $forget" "$(listed)" ''
done

printf ':mod:m%d ' {1..1024} >set_event || fail "1,024 words were refused"
same "one more" "$(writes --append set_event :mod:more)" ENOSPC
: >set_event
same "truncated" "$(listed)" ''
