#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The stack trace is right for a kprobe on a one-byte push, where the breakpoint
# leaves the instruction pointer just past the push.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

only_on x86_64 "a breakpoint leaves the program counter where it is"
needs KPROBE_EVENTS UNWINDER_ORC
load calls
# After its call site, the function saves a register.
put kprobe_events "p:x calls:calls_branch+$(configured X86_KERNEL_IBT && echo 9 || echo 5)"
put events/kprobes/x/enable 1
put options/stacktrace 1
put /sys/module/calls/parameters/tree 1
same "the stack" "$(grep -A3 'stack trace' trace | sed -E '1d; s/ => ([a-z_]+).*/\1/' | xargs)" \
	"calls_branch calls_tree run_tree"
