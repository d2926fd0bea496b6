#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module whose BTF is numbered for another kernel counts as one without BTF.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/../graph/common.bash"

needs DEBUG_INFO_BTF_MODULES KPROBE_EVENTS

draw_a_branch() {
	put set_ftrace_filter calls_branch
	put current_tracer function_graph
	put options/funcgraph-args 1
	traced forest 1
}

draw_a_branch
same "with its own BTF" "$(drawn)" 'calls_branch(n=0);'
put kprobe_events 'p:named calls_branch n'
put kprobe_events ''
put current_tracer nop

python3 -IS "${0%/*}/renumber.py" <(xz -dcf "$(modinfo -b "$MODULES" -n calls)") /tmp/calls.ko || fail "cannot renumber"
unload calls
insmod /tmp/calls.ko || fail "cannot load the copy"
[ -e /sys/kernel/btf/calls ] || fail "the host has dropped its BTF"
draw_a_branch
[[ $(drawn) = 'calls_branch(0x0, 0x'* ]] || fail "no registers instead of names: $(drawn)"
refused kprobe_events 'p:named calls_branch n' ENOENT
