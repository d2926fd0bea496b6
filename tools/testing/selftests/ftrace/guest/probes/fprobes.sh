#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Events at function entry and return.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -qF 'f[:[<group>/][<event>]] <func-name>' README || skip "the kernel lacks CONFIG_FPROBE_EVENTS"

add dynamic_events 'f check_kill_permission sig=$arg1:s32'
add dynamic_events 'f check_kill_permission sig=$arg1:s32 result=$retval:s32'
has "a return, by its \$retval" '^f:fprobes/check_kill_permission__exit check_kill_permission%return ' dynamic_events
same "traced functions before enabling" "$(hooked)" ""
put events/fprobes/enable 1
pokes 20
same "entries" "$(count "$mine check_kill_permission__entry: \(check_kill_permission\+0x[04]/0x[0-9a-f]+\) sig=0$")" 20
returned="$mine check_kill_permission__exit: \([a-z_]*(kill|sig)[a-z_]*\+0x[0-9a-f/x]+ <- check_kill_permission\) sig=0 result=0$"
same "returns" "$(count "$returned")" 20

# The graph tracer takes the return address first, or second.
put set_ftrace_filter check_kill_permission
mkdir instances/own
for order in before after; do
	put events/fprobes/enable 0
	[ $order = after ] || put current_tracer function_graph
	put instances/own/events/fprobes/enable 1
	put current_tracer function_graph
	fresh
	: >instances/own/trace
	pokes 5
	same "returns, the graph tracer $order" "$(count "$returned" instances/own/trace)" 5
	same "the graph, $order" "$(count 'check_kill_permission\(\);')" 5
	put current_tracer nop
	put instances/own/events/fprobes/enable 0
done
rmdir instances/own

refused dynamic_events 'f:x/y no_such_function' EINVAL no_such_function
refused dynamic_events 'f:x/y !vfs_read' EINVAL "'!vfs_read' is not a function's name"
refused dynamic_events 'f:x/y vfs_read %di' EINVAL %di

# A glob, and a second probe to the same event. Each record names its own function.
put dynamic_events 'f:x/io *ad_zero%return'
add dynamic_events 'f:x/io write_null%return'
put events/x/io/enable 1
fresh
dd if=/dev/zero of=/dev/null bs=777 count=12 status=none
same "both probes" "$(count '<- read_zero\)$') $(count '<- write_null\)$')" "12 12"
add dynamic_events '-:x/io write_null'
lacks "the removed probe" write_null enabled_functions
put events/x/io/enable 0

# A probe may go while a call of its function sleeps.
put dynamic_events 'f:x/nap do_nanosleep%return'
put events/x/nap/enable 1
fresh
perl -e 'pipe R, W; for (1 .. 100) { fork or do { close W; <R>; sleep 2; exit } } close W; 1 while wait > 0'
same "sleepers" "$(count ' nap: ')" 100
sleep 600 &
eventually "a sleeper" grep -q nanosleep /proc/$!/wchan
put events/x/nap/enable 0
: >dynamic_events
kill $!
wait $!
same "the sleeper's end, by SIGTERM" $? 143

if [ -e /sys/kernel/btf/vmlinux ]; then
	put dynamic_events 'f:x/named vfs_write%return count file->f_inode->i_rdev $retval'
	put events/x/named/enable 1
	dd if=/dev/zero of=/dev/null bs=777 count=12 status=none
	same "BTF names" "$(count ' count=(777|0x309) [a-z_0-9]+=(1048579|0x100003) arg3=(777|0x309)$')" 12
	put events/x/named/enable 0
	: >dynamic_events
fi
same "functions left traced" "$(hooked)" ""
