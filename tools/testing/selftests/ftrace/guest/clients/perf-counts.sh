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

run perf stat -x, -e syscalls:sys_enter_mkdirat -e syscalls:sys_enter_linkat -- \
	python3 -c "
import os
here = os.open('.', 0)
for name in 'abcde':
    os.mkdir(name, dir_fd=here)
    os.link('out', name + '/link', src_dir_fd=here)"
same "calls with one path, and with two" \
	"$(counted syscalls:sys_enter_mkdirat) $(counted syscalls:sys_enter_linkat)" "5 5"

# Another task wakes the sleeper, and perf finds the sleeper's counter by the record's type.
run perf stat -x, -e sched:sched_wakeup -e sched:sched_wakeup_new -- \
	python3 -c "import time; [time.sleep(0.02) for _ in range(20)]"
within "wakeups" "$(counted sched:sched_wakeup)" 15 100000
same "an event of the same class" "$(counted sched:sched_wakeup_new)" 0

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
