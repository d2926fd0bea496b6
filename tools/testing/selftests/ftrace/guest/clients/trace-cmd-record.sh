#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd records graphs and events from the raw pages, and prints them itself.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

run trace-cmd record -p function_graph -g vfs_write -F "${writer[@]}"
report trace.dat
same "writes to the null device" "$(count '^ *dd-[0-9]+ .* funcgraph_entry: .*\| +write_null\(\)' out)" 123
same "graphs" "$(count '^ *dd-.* funcgraph_entry: +\|  vfs_write\(\) \{' out)" 123
same "closing braces" "$(count '^ *dd-.* funcgraph_exit: .* us +\|  \}' out)" 123

run trace-cmd record -e sched -e sys_enter_openat -e sys_enter_write -f 'count == 777' -T "${writer[@]}"
report trace.dat
same "filtered writes" "$(count " sys_enter_write: +fd: 0x0*1, buf: $buf, count: 0x0*309\$" out)" 123
same "other writes" "$(count ' sys_enter_write: ' out)" 123
has "a dynamic string" 'sched_process_exec: +filename=[a-z/]*/dd ' out
has "the sched plugin" 'sched_switch: +dd:[0-9]+ \[120\] [A-Z] ==> ' out
has "a path" ' sys_enter_openat: .* filename: 0x[0-9a-f]+ "/dev/zero", flags: ' out
has "a stack" "^=> $syscall_caller \(" out
lacks "losses" 'EVENTS DROPPED' out

run trace-cmd record -e 'sys_enter_rename*' -e sys_enter_chroot perl -e 'rename "/no/one", "/no/two"; chroot ""'
report trace.dat
has "two paths" ' sys_enter_rename(at)?: .*(paths: "/no/one"|"/no/one", .*newname: 0x[0-9a-f]+) "/no/two"$' out
has "an empty path" ' sys_enter_chroot: +filename: 0x[0-9a-f]+ ""$' out
