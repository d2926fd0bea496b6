#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf on uprobes, by perf probe and by the PMU. Other processes get no breakpoint.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

[ -e "$tracefs/uprobe_events" ] || skip "the kernel lacks CONFIG_UPROBE_EVENTS"

run probed pmu
# A large page holds the probed code and the data, and the host counts each mapping of it.
(($(page_kb) == 4)) || sed -i 's/semaphore=2/semaphore=1/' out
same "the PMU" "$(paste -sd, out)" "breakpoint=1 semaphore=1,breakpoint=0 semaphore=0,count=7,count=7,$(
	)breakpoint=0 semaphore=0,No such file or directory"

run perf probe -x "$PROGRAMS/probed" --add greet --add 'left=greet%return $retval:s64'
run perf stat -x, -e probe_probed:greet -- sh -c 'probed greet 20; probed greet 3'
same "calls in two children" "$(counted probe_probed:greet)" 23
perf_record -e 'probe_probed:left*' --filter 'arg1 > 34' -- probed greet 20
run perf script -F event,trace,ip,sym
same "samples, at the caller" "$(count 'left.*arg1=(36|38|40) .*(greet_often|main)' out)" 3

# While perf follows one task, an instance comes to want all, and goes again.
mkfifo go
perf stat -x, -o err -e probe_probed:greet -- sh -c 'touch ready; read -r _ <go; probed greet 5' >out &
eventually "perf's start" test -e ready
same "a stranger" "$(probed greet 9)" "breakpoint=0 semaphore=0"
put "$tracefs/events/probe_probed/greet/enable" 1
probed greet 9 >/dev/null
same "the instance's records" "$(count ' greet: ' "$tracefs/trace")" 9
put "$tracefs/events/probe_probed/greet/enable" 0
same "a stranger again" "$(probed greet 9)" "breakpoint=0 semaphore=0"
same "removing what perf uses" "$(writes --append "$tracefs/uprobe_events" -:probe_probed/greet)" EBUSY
echo >go
wait
same "perf's own" "$(counted probe_probed:greet)" 5

run perf probe --del 'probe_probed:*'
same "probes left" "$(<"$tracefs/uprobe_events")" ""

if grep -qF '<func-name>' "$tracefs/README"; then
	put "$tracefs/dynamic_events" 'f:x/wrote write_null%return $retval:u32'
	run perf stat -x, -e x:wrote --filter 'arg1 == 777' -- "${writer[@]}"
	same "an fprobe event" "$(counted x:wrote)" 123
	: >"$tracefs/dynamic_events"
fi
