#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# README lists exactly the files at the top level, and describes each feature
# with the strings that clients search for.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

text=$(<README)
for file in *; do
	[[ $file = README || $text =~ (^|[[:space:]])$file([[:space:]/,]|$) ]] || fail "README omits $file"
done
while read -r file; do
	[ -e "$file" ] || fail "README tells of $file, which does not exist"
done < <(grep -oE '^  [a-z_]+\b' README)

# says FILE GLOB...: if the kernel has the file, some line matches each glob.
says() {
	local glob line

	[ -e "$1" ] || return 0
	for glob in "${@:2}"; do
		while IFS= read -r line; do
			# shellcheck disable=SC2053
			[[ $line = *$glob* ]] && continue 2
		done <<<"$text"
		fail "README has no line with '$glob'"
	done
}

# perf probe
says kprobe_events 'type: * x8/16/32/64,' 'place (kretprobe): ' 'u]<offset>' Create/append/ '\\imm-value,'
says uprobe_events ref_ctr_offset
# libtracefs, and so trace-cmd sqlhist
says events/sched/sched_switch/hist 'trace(<synthetic_event>,param list)'
