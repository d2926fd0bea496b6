#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A live patch, a tracer and a BPF trampoline on one function.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

modinfo -b "$MODULES" livepatch-sample >/dev/null 2>&1 || skip "no CONFIG_SAMPLE_LIVEPATCH"
state=/sys/kernel/livepatch/livepatch_sample
original=$(</proc/cmdline) patched='this has been live patched'

settled() { [ "$(cat $state/transition 2>/dev/null)" != 1 ]; }
apply() { load livepatch-sample; eventually "the patch" settled; }
revert() { put $state/enabled 0; eventually "reverting" rmmod livepatch_sample 2>/dev/null; }

put "$tracefs/set_ftrace_filter" cmdline_proc_show
put "$tracefs/current_tracer" function
apply
: >"$tracefs/trace"
same "patched text" "$(cat /proc/cmdline)" "$patched"
same "the tracer" "$(count ': cmdline_proc_show <-' "$tracefs/trace")" 1
has "two ftrace_ops, one redirecting" '^cmdline_proc_show \(2\) . I ' "$tracefs/enabled_functions"

# A program on the return calls the function itself, so it must be told of the patch.
if [ -e /sys/kernel/btf/vmlinux ] && command -v bpftrace >/dev/null; then
	bpftrace -e 'kretfunc:cmdline_proc_show /comm == "cat"/ { @returns = count(); }' >out 2>&1 &
	until hooked | grep -q 'direct.*-->'; do
		kill -0 $! || fail "bpftrace has ended: $(<out)"
		sleep 1
	done
	same "BPF after the patch" "$(cat /proc/cmdline)" "$patched"
	revert
	same "BPF alone" "$(cat /proc/cmdline)" "$original"
	apply
	same "the patch after BPF" "$(cat /proc/cmdline)" "$patched"
	has "three ftrace_ops" '^cmdline_proc_show \(3\) . I D ' "$tracefs/enabled_functions"
	# bpftrace overlooks a signal that comes between two of its polls.
	ended() { ! kill -TERM "$1" 2>/dev/null || ! sleep 1; }
	eventually "the end of bpftrace" ended $!
	has "BPF's count" '^@returns: 3$' out

	# A trampoline that is there already has to learn of the patch when it starts to call the function.
	bpftrace -e 'kfunc:cmdline_proc_show { @calls = count(); }' >out 2>&1 &
	is_direct() { hooked | grep -q 'direct.*-->'; }
	eventually "a program on the entry" is_direct
	run bpftrace -e 'kretfunc:cmdline_proc_show { @returns = count(); }' -c '/usr/bin/cat /proc/cmdline'
	has "a program on the return that joins it" "^$patched\$" out
	eventually "the end of bpftrace" ended $!
fi
revert
same "text after reverting" "$(</proc/cmdline)" "$original"
