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
