#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# saved_cmdlines_size tasks keep their names, and any number of tasks keep their TGIDs.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

named() { count '^ *t([0-9]+)-.*: \1$'; }
of_process() { count "\( *$1\) .*tracing_mark_write"; }

# run N: that many threads, of the process $process.
run() {
	fresh
	threads "$1" &
	process=$!
	wait $process || fail "the threads failed"
}

# Pids that lie a table's length apart do not push each other out.
put saved_cmdlines_size 8
fresh
for name in a b c d e f; do
	until (
		((BASHPID % 8 == 0)) || exit 1
		echo -n $name >/proc/self/comm
		echo $name >trace_marker
	); do :; done
done
same "names of pids that are alike" "$(count '^ *([a-f])-.*: \1$')" 6

put saved_cmdlines_size 200
run 200
same "names in a full table" "$(named)" 200

put options/record-tgid 1
run 600
same "the latest names" "$(named)" 200
has "the oldest of them" '^ *t401-'
same "the others" "$(count '^ *<\.\.\.>-')" 400
same "processes" "$(of_process $process)" 600
same "saved_tgids" "$(count " $process$" saved_tgids)" 600

put options/record-cmd 0
run 50
same "names under norecord-cmd" "$(named)" 0
same "processes under norecord-cmd" "$(of_process $process)" 50
