#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Kprobes from the kernel command line; a faulty one is logged.
# boot: APPEND="kprobe_event=p:early,vfs_mkdir;p,no_such_function;r:ran,kernel_execve,ret=$retval:s32"
# expect-console: tracing: kprobe_event: .*no function .no_such_function.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

same "the list" "$(cut -d' ' -f1 kprobe_events | xargs)" "p:kprobes/early r:kprobes/ran"
has "a hit before there was a user space" '^ *(kworker/.*|swapper/0-1) .* early: \(vfs_mkdir'
has "a return" ' ran: \(.* <- kernel_execve\) ret=0$'
