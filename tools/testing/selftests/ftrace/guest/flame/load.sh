#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A reader that falls behind says so. One that keeps up needs no more memory for more records.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

needs_small_pages
forest=(-r -l 'calls_forest calls_tree calls_branch calls_leaf')

flame behind.svg -m 0 -b 16 "${forest[@]}" sh -c "
	kill -STOP \$PPID; until grep -q '^State:.T' /proc/\$PPID/status; do :; done
	echo 1000 >$run/forest; kill -CONT \$PPID"
within "lost records" "$(told 'records lost')" 9000 11000
has "advice" 'try a larger -b' "$said"
parse behind.svg
lacks "a stack that never was" 'unknown|leaf;calls|(tree|branch);calls_(tree|forest)|forest;calls_[bl]' \
	"$out/behind.svg.stacks"

# Each round writes 10,002 records, which is more than wakes the reader and less than fills
# the ring buffer. It waits until they are being read, and the next is on the other CPU.
cat >"$out/job" <<-END
	for round in 1 2 3 4 5 6 7 8 9 10; do
		taskset -pc \$((round % 2)) \$\$ >/dev/null
		echo 1000 >$run/forest
		until grep -qE '^entries: [0-6]?.?.?.?\$' instances/*/per_cpu/cpu\$((round % 2))/stats; do
			sleep 0.1
		done
		grep RssAnon /proc/\$PPID/status >>$out/memory
	done
END
flame long.json -b 1024 "${forest[@]}" sh "$out/job"
has "the summary" ': 50010 calls \(0 in interrupts\), 1 task, 9 migrations;' "$said"
has "the summary" ': 0 records lost, 0 calls unfinished, 0 without an entry$' "$said"
same "slices" "$(count '"ph":"X"' "$out/long.json")" 50010
within "KiB more for ten times the records" \
	"$(awk 'NR == 1 { first = $2 } END { print $2 - first }' "$out/memory")" -1000 128
