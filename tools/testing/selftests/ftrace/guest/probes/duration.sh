#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# $duration is the time that a call took, by the call's own measure, in each kind of return probe.
# boot: COUNT=1
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/../kprobes/common.bash"

needs FPROBE_EVENTS UPROBE_EVENTS HIST_TRIGGERS TRACER_SNAPSHOT
values() { put "/sys/module/probe_values/parameters/$1" "$2"; }

# agree WHAT COUNT MARGIN [FILE]: that many records, each at most MARGIN above the call's own measure.
agree() {
	local ns own seen=0

	while read -r ns own; do
		within "$1, less the call's own $own ns" $((ns - own)) 0 "$3"
		((++seen))
	done < <(sed -nE 's/.* ns=([0-9]+) own=([0-9]+)\b.*/\1 \2/p' "${4:-trace}")
	same "$1, records" $seen "$2"
	: >"${4:-trace}"
}

load probe_values
mkdir instances/other
# A worker that took the CPU would lengthen a call beyond its own measure.
chrt -fp 1 $$
# The margin has room for a tick of the timer.
margin=$((30000 * slow))
for probe in 'r:t/x values_wait' 'f:t/x values_wait%return' 'r8:t/x values_wait'; do
	for more in '' 'depth=$arg3:u8 $comm'; do
		put dynamic_events "$probe ns=\$duration own=\$retval:u64 $more"
		put instances/other/events/t/x/enable 1
		values spin 2000
		values sleep 300000
		values nest 1000
		[ -z "$more" ] ||
			same "depths" "$(grep -oE 'depth=[0-9]' instances/other/trace | tail -n 5 | xargs)" \
				"depth=1 depth=2 depth=3 depth=4 depth=5"
		agree "$probe $more" 7 $margin instances/other/trace
		put instances/other/events/t/x/enable 0
	done
done
rmdir instances/other

# The instance's clock has no part in it.
put dynamic_events 'f:t/x values_wait%return ns=$duration own=$retval:u64 again=$duration:x32'
has "the field" 'field:u64 ns;' events/t/x/format
put trace_clock counter
put events/t/x/enable 1
values spin 100
read -r ns again < <(sed -nE 's/.* ns=([0-9]+) .* again=(.*)/\1 \2/p' trace)
same "a second use" $((again)) "$ns"
agree "under the counter clock" 1 $margin
put events/t/x/enable 0
put trace_clock local

put events/t/x/trigger hist:keys=ns.log2
# Deferred work or a tick at the end of a spin lengthens it, so each is near the start of its bucket.
sleep 1
for us in 530 530 530 2200 2200 40000; do values spin $us; done
chrt -op 0 $$
same "the histogram" "$(sed -nE 's/^\{ ns: ~ (2\^[0-9]+) \} hitcount: +/\1:/p' events/t/x/hist | sort | xargs)" \
	"2^20:3 2^22:2 2^26:1"

put events/t/x/trigger '!hist:keys=ns.log2'
put events/t/x/trigger 'snapshot if ns > 100000000'
put events/t/x/enable 1
values sleep 90000
same "a snapshot after a quick call" "$(count ' x: ' snapshot)" 0
values sleep 110000
same "a snapshot after a slow call" "$(count ' x: ' snapshot)" 2
put reset 1
same "after a reset" "$(<dynamic_events)" ''

# Setting up a process for its first uprobe takes longest. One level too many would be 50 ms.
place=$PROGRAMS/probed:$(probed dwell) margin=$((1000000 * slow))
put dynamic_events "r:t/x $place ns=\$duration own=\$retval:u64"
put events/t/x/enable 1
for how in plain:4 jump:1 fork:8; do
	probed dwell "${how%:*}"
	agree "a uprobe, $how" "${how#*:}" $margin
done
put events/t/x/enable 0

# These calls began before the probe was set, so it has no time to report for them.
add dynamic_events "r:t/untimed $place"
put events/t/untimed/enable 1
coproc probed dwell read
read -r -u "${COPROC[0]}"
put events/t/x/enable 1
echo >&"${COPROC[1]}"
wait
same "returns of older calls" "$(count ' untimed: ') $(count ' x: ')" "4 0"
probed dwell plain
agree "beside another uprobe" 4 $margin
put reset 1

for place in 'p vfs_read' 'f vfs_read' 't sched_switch' 'e sched.sched_switch' "p $place"; do
	faulty EINVAL "$place ns=^\$duration" "'\$duration' needs a return probe"
done
faulty EINVAL 'r vfs_read +0(^$duration)' "is a time, and not an address"
for type in string symbol errno %pd 'u8[2]'; do
	faulty EINVAL "r vfs_read \$duration:^$type" "can only be a number"
done
has "the help" '\$duration' README
