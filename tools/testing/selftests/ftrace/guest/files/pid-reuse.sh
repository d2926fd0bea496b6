#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A record keeps its writer's name when the pid goes to another task, under every kind of clock.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# Far from the pids that are being handed out, where a new kernel thread could take it for good.
pid=$(($$ < 15000 ? 30000 : 10000))
pin 0

# as NAME [TEXT]: a new task with that pid takes the name, and writes a marker.
as() {
	# shellcheck disable=SC2016
	as-pid $pid sh -c 'printf %s "$1" >/proc/self/comm; [ $# = 1 ] || echo "$2" >trace_marker' sh "$@" ||
		fail "cannot run $1 as pid $pid"
}

# Each marker as WRITER=TEXT.
writers() { sed -nE "s/^ *([^ ]+)-$pid .*: ([a-z]+)$/\1=\2/p" trace | xargs; }

for clock in local counter mono; do
	put trace_clock $clock
	as first a
	as bystander
	same "$clock, after a task that wrote nothing" "$(writers)" "first=a"
	as second b
	as second c
	as third d
	same "$clock" "$(writers)" "first=a second=b second=c third=d"
	same "$clock: saved_cmdlines" "$(grep "^$pid " saved_cmdlines)" "$pid third"
done

put options/latency-format 1
same "the latency format" "$(writers)" "first=a second=b second=c third=d"
put options/latency-format 0
put saved_cmdlines_size 1000
same "after a resize" "$(writers)" "first=a second=b second=c third=d"

if configured HIST_TRIGGERS; then
	put events/ftrace/print/trigger hist:keys=common_pid.execname
	as first a
	as second b
	as third c
	same "a histogram's rows" "$(sed -nE "s/.*common_pid: +([a-z]+) +\[ *$pid\].*hitcount: +/\1=/p" \
		events/ftrace/print/hist | sort | xargs)" "first=1 second=1 third=1"
fi

# A name that has been pushed out is unknown, and not that of the pid's next holder.
put trace_clock local
as first a
put saved_cmdlines_size 1
sleep 0.3
as second b
same "a forgotten task" "$(writers)" "<...>=a second=b"
