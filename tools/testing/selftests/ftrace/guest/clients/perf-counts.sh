#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Hits that perf only counts have no record. They are counted once, and give no kernel string away.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs BPF_EVENTS KPROBE_EVENTS

put "$tracefs/kprobe_events" "p:counts/sink write_null"
run perf stat -x, -e syscalls:sys_enter_write -e syscalls:sys_exit_write -e counts:sink -- "${writer[@]}"
same "entries, exits and a probe" \
	"$(counted syscalls:sys_enter_write) $(counted syscalls:sys_exit_write) $(counted counts:sink)" "123 123 123"

run perf stat -x, -e syscalls:sys_enter_unlinkat -e syscalls:sys_enter_linkat -- sh -c 'ln out a; ln out b; ln out c; rm a b'
same "calls with one path, and with two" \
	"$(counted syscalls:sys_enter_unlinkat) $(counted syscalls:sys_enter_linkat)" "2 3"

# Another task wakes the sleeper, and perf finds the sleeper's counter by the record's type.
run taskset -c 0 own-wakeups "$(<"$tracefs/events/sched/sched_wakeup/id")" "$(<"$tracefs/events/sched/sched_wakeup_new/id")"
within "wakeups" "$(head -n 1 out)" 15 1000
same "an event of the same class" "$(tail -n 1 out)" 0

paranoid=/proc/sys/kernel/perf_event_paranoid
usual=$(<$paranoid)
count_as_user() {
	setpriv --bounding-set -perfmon,-sys_admin perf stat -x, -e rcu:rcu_utilization --filter "$1" true 2>err
}
put $paranoid 1
count_as_user 'common_pid != 0'
number=$?
count_as_user 's ~ "Start*"'
string=$?
put $paranoid "$usual"
same "an ordinary user's filter on a number" $number 0
((string)) || fail "an ordinary user's filter read a kernel string"
run perf stat -x, -e rcu:rcu_utilization --filter 's ~ "Start*"' sleep 0.1
within "root's" "$(counted rcu:rcu_utilization)" 1 100000
