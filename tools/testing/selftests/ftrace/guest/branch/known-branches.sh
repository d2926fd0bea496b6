#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The branch profiler and tracer count what getcwd(2) is made to do.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e trace_stat/branch_annotated ] || skip "the kernel lacks CONFIG_TRACE_BRANCH_PROFILING, which slows all of it"

# The kernel holds it unlikely that the folder is gone, which it is in 3 of these 8 calls.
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
has "the hint that the folder exists" '^5 3$' /tmp/growth
same "hints on the way of the good calls" "$(count '^5 0$' /tmp/growth)" 3
cat trace_stat/branch_annotated >/tmp/table
same "the header" "$(head -n 1 /tmp/table)" \
	' correct incorrect  %        Function                  File              Line'
awk 'NR > 2 { print $3 == "X" ? -1 : $3 }' /tmp/table | sort -c -rn || fail "the worst do not come first"

if [ -e trace_stat/branch_all ]; then
	growth branch_all
	has "the condition that the folder is gone" '^5 3$' /tmp/growth
	has "the one that there is no memory" '^8 0$' /tmp/growth
fi

grep -qw branch available_tracers || exit 0

# traced FOLDER FILE ON OFF: with ON in FILE, the calls' hints are recorded.
traced() {
	put "$1/tracing_on" 0
	put "$1/buffer_size_kb" 4000
	put "$1/$2" "$3"
	calls "$1/tracing_on"
	grep '_getcwd:' "$1/trace" >/tmp/lines
	same "wrong hints by $2" "$(count '^ +getcwds-.*: \[ MISS \] [a-z_]+:d_path.c:[0-9]+$' /tmp/lines)" 3
	same "right hints by $2" "$(count ': \[  ok  \] ' /tmp/lines)" 20
	put "$1/$2" "$4"
	: >"$1/trace"
	calls "$1/tracing_on"
	lacks "hints after $2 is $4" '_getcwd:' "$1/trace"
}
traced . current_tracer branch nop

# Another writer's clock passes hints too, and must not be kept from ever finishing.
mkdir instances/branches
put instances/branches/events/kmem/kmem_cache_alloc/enable 1
traced instances/branches options/branch 1 0
