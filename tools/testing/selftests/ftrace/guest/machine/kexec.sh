#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kexec works with every function traced, and a persistent buffer shows the calls that led to it.
# boot: KASLR= APPEND="memmap=2M$0x10000000 trace_instance=calls^traceoff@0x10000000:1M trace_instance=graph^traceoff@0x10100000:1M"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs KEXEC_FILE X86
command -v kexec >/dev/null || skip "kexec-tools is not installed"
if mkdir /run/share/again 2>/dev/null; then
	kexec -s -l "$IMAGE" --initrd="$INITRD" --reuse-cmdline || fail "cannot load the kernel"
	put instances/graph/set_event "sched:* irq:*"
	put instances/calls/current_tracer function
	put instances/graph/set_graph_function machine_kexec
	put instances/graph/current_tracer function_graph
	put instances/calls/tracing_on 1
	put instances/graph/tracing_on 1
	exec kexec -e
fi
has "the last call" " machine_kexec <-" instances/calls/trace
has "its graph" "machine_kexec" instances/graph/trace
has "its events" "sched_process_exec: filename=[^ ]*/kexec " instances/graph/trace
same "damage" "$(dmesg | count 'tracing: .* damaged' -)" 0
