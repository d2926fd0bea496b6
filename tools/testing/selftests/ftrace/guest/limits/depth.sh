#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The deepest nesting that fits in a line works or is refused with a reason.
# Chains of events that trigger each other are cut off.
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash disable=SC2016
. "${0%/*}/../hist/common.bash"

needs TRACE_EVENT_INJECT
load unfired
# repeat COUNT TEXT
repeat() { printf "%.0s$2" $(seq "$1"); }

deep="$(repeat 2000 '(')pid == 1$(repeat 2000 ')')"
refused $boost/filter "$deep" EINVAL "64 deep"
refused events/sched/filter "$deep" EINVAL "64 deep"
refused $boost/trigger "traceoff if $deep" EINVAL "64 deep"
refused $boost/trigger "hist:keys=pid if $deep" EINVAL "64 deep"
refused dynamic_events "e unfired.boost if $deep" EINVAL "64 deep"

put $boost/filter "$(repeat 3801 '!')$(repeat 64 '!(')pid == 1$(repeat 64 ')')"
happen $boost pid={1,2,3}
same "an odd number of negations" "$(records | grep -o 'pid=.' | xargs)" "pid=2 pid=3"
put $boost/filter 0

refused kprobe_events "p vfs_read $(repeat 1000 '+0(')\$stack$(repeat 1000 ')')" EINVAL "characters"
refused kprobe_events "p vfs_read $(repeat 14 '+0(')@1$(repeat 14 ')')" EINVAL "at most"
refused kprobe_events "p vfs_read$(repeat 1000 ' \\1')" E2BIG "128 arguments"

refused $boost/trigger "hist:keys=$(repeat 1300 '-(')pid$(repeat 1300 ')')" EINVAL "3 operators"
refused $boost/trigger "hist:keys=$(repeat 1000 pid+)1" EINVAL "3 operators"
refused $boost/trigger "hist:keys=pid$(for i in {1..31}; do echo -n ":v$i=1+2*\$v$((i + 1))"; done):v32=1" \
	EINVAL "more than 4 variables"
refused $boost/trigger "hist:keys=pid$(printf ':v%d=1' {1..400})" EINVAL "more than 32"

refused set_ftrace_filter "$(repeat 250 '*?')" EINVAL "No traceable function"
refused set_event "$(repeat 2000 '*?')" EINVAL '*?*?'

long=$(repeat 5000 x)
for file in $boost/{filter,trigger,inject} {dynamic,kprobe,uprobe,synthetic}_events set_event; do
	: >error_log
	same "a long line to $file" "$(writes --append "$file" "$long"$'\n')" EINVAL
	has "the reason of $file" "longer than 4096 bytes" error_log
done

# Each synthetic event sets off the next. Six happen, and the seventh is counted as dropped.
seq -f 's%g u64 n' 12 >synthetic_events
put $boost/trigger 'hist:keys=pid:n=common_timestamp:onchange($n).s1($n)'
for i in {1..11}; do
	put events/synthetic/s"$i"/trigger "hist:keys=n:onmatch(synthetic.s$i).s$((i + 1))(n)"
done
happen $boost pid=1
same "the last two of the chain" "$(totals events/synthetic/s6) $(totals events/synthetic/s7)" "1 1 1 0 0 0"
for event in events/synthetic/s{1..11}; do : >"$event/trigger"; done

# An event probe on s1 whose histogram makes s1 again. Probes cannot be probed.
add dynamic_events 'e:loop synthetic.s1 n=$n:u64'
same "a probe of a probe" "$(writes --append dynamic_events 'e:more eprobes.loop')" ENODEV
put events/eprobes/loop/trigger 'hist:keys=n:onmatch(eprobes.loop).s1(n)'
happen $boost pid=2
same "a loop of ten records, and the one that had no room" \
	"$(totals events/eprobes/loop) $(cat per_cpu/*/stats | awk '/^dropped/ { n += $3 } END { print n }')" "5 1 0 1"
: >events/eprobes/loop/trigger
: >$boost/trigger
