#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The branch profiler counts the branches of known getcwd(2) calls.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e trace_stat/branch_annotated ] || skip "the kernel lacks CONFIG_TRACE_BRANCH_PROFILING, which slows all of it"

# The kernel holds it unlikely that the directory is gone, which it is in 3 of these 8 calls.
calls() { getcwds 5 3 "$1" || fail "getcwds failed"; }

# growth FILE: by how much the calls raise the two counters of each branch in getcwd().
growth() {
	grep '_getcwd ' "trace_stat/$1" >/tmp/before
	calls /dev/null
	grep '_getcwd ' "trace_stat/$1" >/tmp/after
	awk '{ sign = FILENAME ~ /after/ ? 1 : -1; a[$6] += sign * $1; b[$6] += sign * $2 }
		END { for (line in a) print a[line], b[line] }' /tmp/before /tmp/after >/tmp/growth
}

growth branch_annotated
has "the hint that the directory exists" '^5 3$' /tmp/growth
same "hints on the way of the good calls" "$(count '^5 0$' /tmp/growth)" 3
cat trace_stat/branch_annotated >/tmp/table
same "the header" "$(head -n 1 /tmp/table)" \
	' correct incorrect  %        Function                  File              Line'
awk 'NR > 2 { print $3 == "X" ? -1 : $3 }' /tmp/table | sort -c -rn || fail "the worst do not come first"

if [ -e trace_stat/branch_all ]; then
	growth branch_all
	has "the condition that the directory is gone" '^5 3$' /tmp/growth
	has "the one that there is no memory" '^8 0$' /tmp/growth
fi
