#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A CPU gets its buffer when it first comes up, and keeps its records while it is down.
# Without lpj, a new CPU on a busy machine falls back to calibrating by jiffies,
# which stand still while the other CPUs are idle.
# boot: CPUS=3 APPEND="maxcpus=2 lpj=8000000"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

online=/sys/devices/system/cpu/cpu2/online
say_on_2() { taskset -c 2 sh -c "echo $1 >trace_marker" || fail "cannot write on CPU 2"; }

[ "$(cat $online)" = 0 ] || skip "needs a third CPU that was never online"
put buffer_size_kb 100
put snapshot 1
has "an absent CPU's statistics" '^entries: 0$' per_cpu/cpu2/stats
same "an absent CPU's trace" "$(records per_cpu/cpu2/trace)" ""

grep -m 1 . trace_pipe >/tmp/woken &
sleep 0.3
put $online 1
same "the new CPU's size" "$(<per_cpu/cpu2/buffer_size_kb)" "$(<per_cpu/cpu0/buffer_size_kb)"
say_on_2 first
eventually "an earlier sleeper hears the new CPU" grep -q '\[002\].*first' /tmp/woken
wait

say_on_2 second
put $online 0
has "records of a CPU that is down" '\[002\].*second'
put buffer_size_kb 200
put snapshot 1
has "its snapshot, after a resize" '\[002\].*second' snapshot

put current_tracer function
for _ in 1 2 3; do
	put $online 1
	put $online 0
done
put tracing_on 0
has "its way down" '\[002\].* <-' per_cpu/cpu2/trace
