#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 1,000 probes take ten times as long as 100, and return probes little memory.
# boot: COUNT=1
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

grep -E '^(ext4|tcp|nfs|acpi|pci|blk|ip6?|snd|tty|jbd2|inet|sk|proc)_[a-z0-9_]+$' available_filter_functions |
	sort | uniq -u >/tmp/traced
awk '{ print $3 }' /proc/kallsyms | sort | uniq -u | comm -12 - /tmp/traced >/tmp/names

free_kb() { awk '$1 == "MemFree:" { print $2 }' /proc/meminfo; }
now() { echo $((10#${EPOCHREALTIME/./} / 1000)); }

# cycle COUNT: sets up, down and memory.
cycle() {
	local start before

	head -n "$1" /tmp/names | sed 's,.*,r:many/& & a=$arg1,' >/tmp/lines
	before=$(free_kb) start=$(now)
	cat /tmp/lines >kprobe_events || fail "refused$(last_error)"
	put events/many/enable 1
	up=$(($(now) - start)) memory=$((before - $(free_kb)))
	same "probes" "$(wc -l <kprobe_events)" "$1"
	start=$(now)
	put events/many/enable 0
	: >kprobe_events
	down=$(($(now) - start))
	echo "$1 probes: $up ms up, $down ms down, $memory kB"
}

cycle 1 >/dev/null	# the first pays for loading the tools
cycle 1
one_down=$down
cycle 100
within "removing 100, in ms" "$down" 0 $((10 * one_down))
hundred=$((up + down))
cycle 1000
# A wait for the host's files can make the guest's clock jump by seconds.
((up + down <= 15 * hundred)) || cycle 1000
within "1,000 up and down, in ms" $((up + down)) 0 $((15 * hundred))
((memory < 8000 * slow)) || fail "1,000 return probes took $memory kB"
