#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Histograms count every hit once, while all contexts on every CPU race to add the same keys.
# Code is patched only while it is idle, so this may run with THREADS=multi.
# boot: CPUS=4
# shellcheck source=tools/testing/selftests/ftrace/guest/stress/common.bash
. "${0%/*}/common.bash"

note=events/storm/note relayed=events/synthetic/relayed
hits=0 nmis=0

# counts FILE: "KEY... hitcount VALUE..." for each row.
counts() { sed -n '/^{/ { s/[^0-9]\+/ /g; s/^ //; s/ $//; p }' "$1"; }
total() { awk -v what="$1:" '$1 == what { print $2 }' "$2"; }

# streams: "CPU CONTEXT NOTES" for each that has written.
streams() { awk '{ for (i = 1; i <= NF; i++) if ($i) print NR - 1, i - 1, $i }' $storm/written; }
notes() { streams | awk -v context="${1:-.}" '$2 ~ context { n += $3 } END { print n + 0 }'; }
all_have_written() { (($(streams | wc -l) == $(nproc) * contexts)); }

# A note's key is its number modulo 2000.
by_key() {
	streams | awk '{ laps += int($3 / 2000); ends[$3 % 2000]++; n++ }
		END { for (key = 0; key < 2000; key++) if (laps + (n -= ends[key])) print key, laps + n }'
}

# blow TRIGGER: a storm on a new histogram, which is read meanwhile, and is then in /tmp/hist.
blow() {
	put $note/trigger "$1"
	put $storm/seed "$RANDOM"
	put $storm/run 1
	eventually "every context of every CPU writes" all_have_written
	same "keys shown twice" "$(grep -o '^{[^}]*' $note/hist | sort | uniq -d)" ''
	put $storm/run 0
	cat $note/hist >/tmp/hist
	add $note/trigger "!$1"
	hits=$((hits + $(notes))) nmis=$((nmis + $(notes 3)))
}

put $storm/rest 1
add synthetic_events 'relayed u8 context'
for ((n = 0; n < 1 || SECONDS < DURATION; n++)); do
	blow 'hist:keys=key:sort=key'
	same "hits of each key" "$(counts /tmp/hist | diff - <(by_key) | head)" ''

	blow 'hist:keys=common_cpu,context:vals=number:sort=common_cpu,context'
	same "hits and sums of each CPU and context" "$(counts /tmp/hist)" \
		"$(streams | awk '{ printf "%s %.0f\n", $0, $3 * ($3 - 1) / 2 }')"

	blow 'hist:keys=body,context:size=128'
	same "hits and drops of a full table" \
		$(($(total Hits /tmp/hist) + $(total Dropped /tmp/hist))) "$(notes)"
	same "entries of a full table" "$(total Entries /tmp/hist)" 128

	# Interrupts meet the variable and the saved field while their own CPU is writing them.
	blow "hist:keys=common_cpu:n=number:onchange(\$n).save(context)"
	same "hits of a table that saves" "$(total Hits /tmp/hist)" "$(notes)"

	put $relayed/trigger 'hist:keys=context:sort=context'
	blow 'hist:keys=common_cpu,context:onmatch(storm.note).relayed(context)'
	same "synthetic events of each context" "$(counts $relayed/hist)" \
		"$(for ((i = 0; i < contexts; i++)); do echo "$i $(notes $i)"; done)"
	: >$relayed/trigger
	progress "$hits hits were counted"
done
printf 'Histograms\n  %d tables counted %d hits exactly, %d of them from NMIs\n' $((5 * n)) $hits $nmis |
	figures
