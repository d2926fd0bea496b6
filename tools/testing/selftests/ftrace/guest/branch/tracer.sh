#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The branch tracer records the branches of known getcwd(2) calls.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -qw branch available_tracers || skip "the kernel lacks CONFIG_BRANCH_TRACER, which slows all of it"

# The kernel holds it unlikely that the directory is gone, which it is in 3 of these 8 calls.
calls() { getcwds 5 3 "$1" || fail "getcwds failed"; }

# traced DIR FILE ON OFF: with ON in FILE, the calls' hints are recorded.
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
