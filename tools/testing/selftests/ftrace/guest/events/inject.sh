#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The inject file records an event with the fields given, through its filter and triggers.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

inject=events/sched/sched_process_exec/inject
[ -e $inject ] || skip "the kernel lacks CONFIG_TRACE_EVENT_INJECT"

put $inject 'filename="/made up" pid=-5'
has "a dynamic string" "$mine sched_process_exec: filename=/made up pid=-5 old_pid=0\$"
put events/signal/signal_generate/inject "comm='longer than a task name' sig=0x9"
has "an array" 'signal_generate: sig=9 errno=0 code=0 comm=longer than a t pid=0 '
put events/sched/sched_process_exec/filter 'pid == 2'
put $inject pid=1; put $inject pid=2
same "through the filter" "$(count 'filename= pid=')" 1
refused $inject nofield=1 ENOENT nofield
refused $inject pid=many EINVAL many
refused $inject filename=bare EINVAL quotes
put events/sched/sched_process_exec/filter 0

# Of the tracers' own records, a call and a marker can be made up.
address() { awk -v name="$1" '$3 == name { print "0x" $1; exit }' /proc/kallsyms; }
fresh
put events/ftrace/function/inject "ip=$(address vfs_read) parent_ip=$(address ksys_read)"
has "a call" "$mine vfs_read <-ksys_read\$"
put events/ftrace/print/inject "buf='first thoughts' ip=$(address vfs_read) buf='made up'"
has "a marker" "$mine vfs_read: made up\$"
put events/ftrace/print/inject "ip=$(address ksys_read)"
has "an empty one" "$mine ksys_read: \$"
[ ! -e events/ftrace/bprint/inject ] || fail "a record that points to a format can be made up"

# Whatever reads a record can read one that was made up: the console, a trigger, a histogram.
put /proc/sys/kernel/tracepoint_printk 1
put events/ftrace/print/trigger 'hist:keys=buf'
put events/ftrace/print/inject 'buf="for the console"'
put /proc/sys/kernel/tracepoint_printk 0
dmesg >/tmp/log
same "a marker with tp_printk" "$(count 'for the console' /tmp/log) $(count 'for the console')" "1 1"
has "its histogram" 'buf: for the console +\} hitcount: +1$' events/ftrace/print/hist
: >events/ftrace/print/trigger

if [ -e user_events_data ]; then
	add dynamic_events 'u:located __data_loc u32 numbers'
	refused events/user_events/located/inject numbers=0xffff0008 EINVAL numbers
fi
