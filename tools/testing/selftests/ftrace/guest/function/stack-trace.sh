#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# func_stack_trace follows each call with its stack, from the function to the system call.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

pin 0
put set_ftrace_filter check_kill_permission
put current_tracer function
put options/func_stack_trace 1
pokes 3
put options/func_stack_trace 0
pokes 2

same "calls" "$(count "$mine check_kill_permission <-")" 5
same "stacks" "$(count "$mine <stack trace>$")" 3
caller=$(sed -n 's/.* <-//p' trace | head -n 1)
stack=$(records | sed -n '3,/^[^=]*bash-/s/^ => //p' | tr '\n' ' ')
[[ $stack = "check_kill_permission $caller "*"_sys_kill "*"$syscall_caller "@(entry_SYSCALL|el0t_64_sync)* ]] ||
	fail "the stack is: $stack"

put current_tracer nop
put options/func_stack_trace 1
put current_tracer function
pokes 2
same "stacks when the option came first" "$(count "$mine <stack trace>$")" 2
