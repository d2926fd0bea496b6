#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# One BPF program on many functions, entered by a call or a jump, alone and beside other ops.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs HAVE_SINGLE_FTRACE_DIRECT_OPS DEBUG_INFO_BTF

both=vfs_mkdir,vfs_rmdir
work='mkdir /tmp/counted && rmdir /tmp/counted'
listed="$work && cat enabled_functions >/tmp/listed"

same "entries" "$(bpf-counts fentry $both "$listed")" 2
same "calls to trampolines" "$(count 'direct-->bpf_trampoline' /tmp/listed)" 2
same "exits" "$(bpf-counts fexit $both "$listed")" 2
same "jumps to trampolines" "$(count 'direct\(jmp\)-->bpf_trampoline' /tmp/listed)" 2
same "a second program, on one of them and on another" \
	"$(bpf-counts fentry $both "bpf-counts fexit vfs_rmdir,vfs_link '$work' && $work" | xargs)" "1 4"

put set_ftrace_filter "${both/,/ }"
put current_tracer function_graph
same "exits beside the tracer" "$(bpf-counts fexit $both "$work")" 2
same "entries beside the tracer" "$(bpf-counts fentry $both "$work")" 2
same "the tracer's calls" "$(count 'vfs_(mk|rm)dir\(\);')" 4
put current_tracer nop

# A live patch redirects the function, so the trampoline has to be rebuilt as it comes and goes.
# modprobe reads the command line too.
if configured SAMPLE_LIVEPATCH; then
	patch=/sys/kernel/livepatch/livepatch_sample
	same "exits around a live patch" "$(bpf-counts fexit cmdline_proc_show,vfs_link "
		modprobe -d '$MODULES' livepatch-sample &&
		while grep -q 1 $patch/transition; do sleep 0.1; done &&
		grep -q patched /proc/cmdline && echo 0 >$patch/enabled &&
		while [ -e $patch ]; do sleep 0.1; done && grep -q console /proc/cmdline")" 3
fi
eventually "no function is left hooked" test -z "$(hooked)"
