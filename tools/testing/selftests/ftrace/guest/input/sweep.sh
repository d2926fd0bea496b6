#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# error_log explains every refused open, write, read, ioctl or mmap, on every file.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# sweep DIR PATTERN LEAST_FILES
sweep() {
	local files refusals explained

	refusal-sweep "$1" "$2" >/tmp/sweep || fail "the sweep of $1 broke off"
	read -r files refusals explained < <(tail -n 1 /tmp/sweep)
	echo "$1: $files files, $explained of $refusals refusals explained"
	same "refusals in $1 without a reason" "$(head -n -1 /tmp/sweep | head -n 20)" ""
	within "files in $1" "$files" "$3" 100000
	within "refusals in $1" "$refusals" "$files" 1000000
}

put trace_marker 'something to read'
sweep . 'events/*/*[_/]switch/*' 1000
load driver_api
sweep instances/driver '*' 100
