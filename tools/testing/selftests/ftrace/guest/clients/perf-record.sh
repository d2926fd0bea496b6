#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf samples events and function calls, with their records and call chains.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

case $HOSTTYPE in
x86_64) entry='do_syscall_64 entry_SYSCALL_64' ;;
aarch64) entry='el0_svc el0t_64_sync_handler' ;;
esac

perf_record -g -e syscalls:sys_enter_write -e sched:sched_process_exec \
	-e raw_syscalls:sys_exit --filter "id == $write" \
	-e ftrace:function/call-graph=no/ --filter 'ip == write_null' -- "${writer[@]}"

run perf script -G -F comm,event,trace
same "writes" "$(count "^ *dd .*sys_enter_write: fd: 0x0*1, buf: $buf, count: 0x0*309\$" out)" 123
same "filtered exits" "$(count "raw_syscalls:sys_exit: NR $write = 777$" out)" 123
same "all exits" "$(count 'raw_syscalls:sys_exit: ' out)" 123
same "functions" "$(count 'ftrace:function: +write_null' out)" 123

# One line for each sample, with its callers, innermost first.
run perf script -F event,ip,sym
awk '/^[^\t]/ { printf "\n%s", $1 } /^\t/ { printf " %s", $2 }' out >chains
has "a tracepoint's chain" "^sched:sched_process_exec: (__traceiter_[a-z_]+ )?(exec_binprm )?bprm_execve .*sys_execve .*$entry" chains
same "system calls' chains" "$(count '^syscalls:sys_enter_write: .' chains)" 123
lacks "the kernel in a system call's chain, which starts in the program" "^syscalls:.*$entry" chains
