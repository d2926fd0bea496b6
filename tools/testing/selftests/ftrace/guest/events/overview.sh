#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# show_event_filters and show_event_triggers, bit masks as lists, and functions by name under "fields".
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

mkdir instances/a
cd instances/a || exit
same "at first" "$(cat show_event_{filters,triggers})" ''
put events/sched/sched_wakeup/filter 'prio < 100'
put events/sched/sched_kthread_work_queue_work/filter 'common_pid == 1'
add events/sched/sched_wakeup/trigger 'traceoff:2 if pid == 0'
add events/sched/sched_wakeup/trigger stacktrace
same "filters" "$(sort show_event_filters)" "\
sched:sched_kthread_work_queue_work common_pid == 1
sched:sched_wakeup              prio < 100"
same "triggers" "$(sort show_event_triggers)" "\
sched:sched_wakeup              stacktrace:unlimited
sched:sched_wakeup              traceoff:count=2 if pid == 0"
same "the top level's" "$(cat ../../show_event_{filters,triggers})" ''
add events/sched/sched_wakeup/trigger '!stacktrace'

put options/fields 1
put events/timer/hrtimer_start/enable 1
sleep 0.01
put events/timer/hrtimer_start/enable 0
has "a function" ' hrtimer_start: hrtimer=0xf[0-9a-f]{15} \([0-9]+\) function=hrtimer_wakeup\+0x0/0x[0-9a-f]+ \('
put options/fields 0

load trace-events-sample
put events/sample-trace/foo_bar/enable 1
eventually "a mask" grep -q foo_bar: trace
has "a mask in hex" ' foo_bar: .* \((0+,)*0*3\) '
put options/bitmask-list 1
has "a mask as a list" ' foo_bar: .* \(0-1\) '
