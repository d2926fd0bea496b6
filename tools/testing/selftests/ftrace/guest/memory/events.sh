#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Any failed allocation for an event, its filter or its triggers gives ENOMEM or is recovered from.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/memory/common.bash
. "${0%/*}/common.bash"

fork=events/sched/sched_process_fork exit=events/sched/sched_process_exit

# both TEXT [REMOVAL [EVENT]]: starve a trigger's coming and its going.
both() {
	local file=${3:-$fork}/trigger

	echo ">> $file $1 | >> $file !${2:-$1} | $file"
	echo ">> $file !${2:-$1} | >> $file $1 | $file"
}

starved <<END
> buffer_size_kb 16
> $fork/enable 1 | > $fork/enable 0 | set_event
> $fork/enable 0 | > $fork/enable 1 | set_event
> set_event timer:* sys_enter_mkdirat | > set_event sched_wakeup | set_event
> events/signal/enable 1 | > events/signal/enable 0 | set_event
> set_event | > set_event timer:* | set_event
> $fork/filter child_pid > 3 && parent_comm ~ "b*sh" || cpu & CPUS{0} | > $fork/filter 0 | $fork/filter
> $fork/filter 0
> events/signal/filter sig == 9 | > events/signal/filter 0 | events/signal/signal_deliver/filter
> events/signal/filter 0
> $fork/inject child_pid=1 | | set_event
< $fork/format | | set_event
$(both 'traceoff:3 if child_pid == 1' traceoff)
$(both snapshot)
$(both enable_event:signal:signal_deliver)
$(both 'hist:keys=parent_comm,common_stacktrace:vals=child_pid:sort=child_pid:size=128 if child_pid > 1')
$(both 'hist:name=shared:keys=common_pid.execname:size=128')
>> synthetic_events life u64 ns; char[] who | >> synthetic_events !life | synthetic_events
>> $fork/trigger hist:keys=child_pid:born=common_timestamp:size=128 | >> $fork/trigger !hist:keys=child_pid:born=common_timestamp:size=128 | $fork/trigger
$(both 'hist:keys=pid:ns=common_timestamp-$born:size=128:onmatch(sched.sched_process_fork).life($ns,comm)' '' $exit)
$(both 'hist:keys=pid:ns=common_timestamp-$born:size=128:onmax($ns).save(comm):onchange($ns).snapshot()' '' $exit)
< $fork/hist | | set_event
> $fork/trigger | >> $fork/trigger hist:keys=child_pid:size=128 | $fork/trigger
> synthetic_events | >> synthetic_events life u64 ns | synthetic_events
> snapshot 0
END
