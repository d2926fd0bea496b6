#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd and perf print a probe's addresses, errnos and durations as the kernel does.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs KPROBE_EVENTS FPROBE_EVENTS UPROBE_EVENTS NET
values=/sys/module/probe_values/parameters
fields() { sed -nE 's/.* (t:)?(send|fail): +\([^)]*\) //p' "$1" | paste -sd '|'; }

load probe_values
cat >>"$tracefs/dynamic_events" <<END || fail "the probes were refused"
p:t/send values_send a=\$arg1:ipv4 p=\$arg2:port b=+0(\$arg3):ipv6 c=+16(\$arg3):ipv4[2] d=+24(\$arg3):port[2]
r:t/fail values_int ret=\$retval:errno n=\$arg1:u8
r:t/kprobe values_wait ns=\$duration own=\$retval:u64
f:t/fprobe values_wait%return ns=\$duration own=\$retval:u64
r:t/uprobe $PROGRAMS/probed:$(probed dwell) ns=\$duration own=\$retval:u64
END
job="echo 200 >$values/send; for n in -2 -41 -516 -4000 0 9; do echo \$n >$values/fail; done
	echo 30000 >$values/sleep; probed dwell jump"
wanted='a=192.0.2.200 p=8200 b=2001:db8::c8 c={192.0.2.200,10.0.0.254} d={8200,65534}'
wanted+='|ret=-ENOENT n=254|ret=-41 n=215|ret=-ERESTART_RESTARTBLOCK n=252|ret=-4000 n=96|ret=0 n=0|ret=9 n=9'

# timed CLIENT: the three durations in "out" are those of their calls.
timed() {
	local kind ns own

	for kind in kprobe fprobe uprobe; do
		read -r ns own < <(sed -nE "s/.*$kind: .* ns=([0-9]+) own=([0-9]+)\$/\1 \2/p" out)
		within "$1, the call's own measure under a $kind" "${own:-}" 30000000 10000000000
		within "$1, the duration by a $kind" "$ns" "$own" $((2 * own))
	done
}

put "$tracefs/events/t/enable" 1
run sh -c "$job"
put "$tracefs/events/t/enable" 0
same "the kernel" "$(fields "$tracefs/trace")" "$wanted"
run trace-cmd extract
report trace.dat
same "trace-cmd" "$(fields out)" "$wanted"
timed trace-cmd

perf_record -e 't:*' -- sh -c "$job"
run perf script -F comm,event,trace
same "perf" "$(fields out)" "$wanted"
timed perf

perf_record -e t:send --filter 'a == 192.0.2.0/30 && b != 2001:db8::1' -- \
	sh -c "for n in 1 2 4; do echo \$n >$values/send; done"
run perf script -F comm,event,trace
same "perf's filter" "$(grep -oE ' p=[0-9]+' out | xargs)" p=8002
put "$tracefs/reset" 1
