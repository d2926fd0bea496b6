#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_event and the enable files show and change the same state.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

on() { sort set_event | xargs; }
signals="signal:signal_deliver signal:signal_generate"

for word in signal signal: 'signal:*' 'signal_[dg]e*' '*:signal_[dg]e*'; do
	put set_event "$word"
	same "$word" "$(on)" "$signals"
done
same "the enable files" "$(cat events/{,signal/,signal/signal_deliver/,sched/}enable | xargs)" "X 1 1 0"
add set_event '!signal_deliver  sched_switch # a comment'
same "adding and removing" "$(on)" "sched:sched_switch signal:signal_generate"

refused set_event sched:sched_swich EINVAL "no event is called 'sched_swich'"
refused set_event 'kmalloc shed:sched_switch' EINVAL "no system is called 'shed'"
refused set_event ftrace:print EINVAL ftrace
refused events/signal/enable 2 EINVAL
same "a typo with no newline" "$(writes --truncate set_event nonesuch)" EINVAL
same "a name in two writes" "$(writes --truncate set_event sched:sched_sw $'itch\n') $(on)" "ok sched:sched_switch"
exec {fd}>set_event
printf sched_waking >&"$fd"
same "a whole name acts at once" "$(on)" sched:sched_waking
exec {fd}>&-

put tracing_on 0
put events/enable 1
same "all events" "$(sort set_event | md5sum)" "$(sort available_events | md5sum)"
: >set_event
same "none" "$(on)$(<events/enable)" 0
