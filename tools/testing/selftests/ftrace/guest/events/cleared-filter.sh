#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Disabling an event and then clearing its filter does not let a hit in flight through unfiltered.
# boot: THREADS=multi
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# Another listener keeps the tracepoint on, so no code is patched while both CPUs run.
event=events/syscalls/sys_enter_getppid
mkdir instances/other
put instances/other/$event/filter 'common_pid == 1'
put instances/other/$event/enable 1

taskset -c 1 perl -e 'getppid while 1' &
# shellcheck disable=SC2016
taskset -c 0 perl -e '
	open my $filter, ">>", "$ARGV[0]/filter" or die;
	open my $enable, ">>", "$ARGV[0]/enable" or die;
	for (my $end = time + 8; time < $end;) {
		syswrite $filter, "common_pid == 1\n" or die;
		syswrite $enable, "1\n" or die;
		syswrite $enable, "0\n" or die;
		syswrite $filter, "0\n" or die;
	}' $event || fail "cannot switch the event"
kill $! || fail "the caller had ended"
wait
lacks "a hit that no filter passed" sys_getppid
rmdir instances/other
