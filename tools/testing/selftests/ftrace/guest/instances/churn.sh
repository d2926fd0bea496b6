#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Instances come and go while their files are in use.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

end=$((SECONDS + 5))
use() {
	while ((SECONDS < end)); do
		echo 1 >instances/busy/events/sched/sched_switch/enable
		read -r _ <instances/busy/trace
		echo text >instances/busy/trace_marker
		echo stacktrace:3 >instances/busy/events/sched/sched_waking/trigger
	done 2>/dev/null
}
use & use &
while ((SECONDS < end)); do
	mkdir -p instances/busy
	rmdir instances/busy 2>/dev/null
done
wait
[ ! -e instances/busy ] || rmdir instances/busy || fail "the instance is still held"
mkdir instances/busy
same "a new instance of that name" "$(cat instances/busy/set_event instances/busy/events/enable)" 0
rmdir instances/busy
