#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A sleepable BPF program on a system call event runs once for each call, beside a trace.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs BPF_EVENTS FTRACE_SYSCALLS
grep -qw trace_call_bpf_faultable /proc/kallsyms || skip "this host's BPF has no such programs"

for event in events/syscalls/sys_{enter,exit}_chroot; do
	put "$event/enable" 1
	same "runs on $event" "$(bpf-counts sleepable "$(<"$event/id")" 'chroot / chroot / true')" 2
	put "$event/enable" 0
done
same "records" "$(count 'sys_chroot(\(filename: [0-9a-fx]+ "/"\)| -> 0x0)$')" 4
