#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rtla's four tools find disturbances of known kind, length and number, and count the periods.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
load disturb
# Longer than anything that this shell or rtla does meanwhile.
length=$((20000 * (slow > 1 ? 3 : 1)))
# The threads come before rtla has set up the rest, and enables its instance.
# A newer rtla has threads of its own for timerlat, with a "u" in their names.
# This starts no program: under the kernel's checkers, pgrep takes longer than rtla measures.
measuring() {
	local file name on

	for file in /proc/[0-9]*/comm; do
		read -r name <"$file" || continue
		[[ $name =~ ^$1u?/ ]] || continue
		read -r on <"instances/$1_$2/tracing_on" && [ "$on" = 1 ]
		return
	done 2>/dev/null
	return 1
}

# suffer 'KIND:MICROSECONDS...' TOOL VIEW OPTION...: disturb rtla's $seconds. It prints into /tmp/out.
suffer() {
	local what end=$((SECONDS + 20 * slow))

	rtla "${@:2}" -c 0 -d "${seconds}s" >/tmp/out 2>&1 &
	# Not even sleep(1) may start here: a wait for the host's files can outlast the measurement.
	until measuring "$2" "$3"; do
		((SECONDS < end)) || fail "rtla $2 $3 does not measure: $(tail -n 3 /tmp/out)"
		quiet 0.05
	done
	quiet 0.02
	for what in $1; do
		disturb "${what%:*}" 0 "${what#*:}"
	done
	wait $! || fail "rtla ${*:2}: $(tail -n 3 /tmp/out)"
}

# row REGEX: the numbers that follow it at the start of a line.
row() { sed -nE "s/^ *$1//p" /tmp/out | tr -d '|'; }

# A disturbance begins anywhere in a period, and swallows the periods that it lasts.
# Under the kernel's checkers, shorter periods would leave this shell no time.
period=$((slow > 1 ? 2000 : 500))
late() { within "$1" "$2" $(($3 - period)) $(($3 + slack)); }
seconds=1 periods=$(((1000000 - 3 * length) / period))

suffer "masked:$length thread:$((2 * length))" timerlat top -q -p $period -P f:42
read -r count _ _ _ irq _ _ _ thread _ < <(row '0 #')
within "timerlat top's periods" "$count" $((periods - 5 * slow)) $((periods + 20 * slow))
late "the interrupt, after interrupts were off" "$irq" "$length"
late "the thread, after preemption was off" "$thread" $((2 * length))

bucket=$((length * 2 / 3))
suffer "masked:$length masked:$length thread:$length" timerlat hist -p $period -b $bucket -E 10
wanted='2 3'
! grep -q Usr-000 /tmp/out || wanted+=' 3'
same "timerlat hist's late interrupts, threads and returns to user space" "$(row "$bucket " | xargs)" "$wanted"
read -r count _ < <(row count:)
within "timerlat hist's periods" "$count" $((periods - 5 * slow)) $((periods + 20 * slow))

# osnoise spins, and this shell gets only a share of the CPU for starting the disturbances.
seconds=$((slow > 1 ? 3 : 1))
runtime=$((length * 15 * seconds))
# Under the kernel's checkers, one turn of its loop is longer than the default threshold.
threshold=$((5 * slow))
suffer "irq:$length irq:$length" osnoise top -q -p $((seconds * 1000000)) -r $runtime -T $threshold
read -r _ measured noise _ _ single hardware _ < <(row '0 #')
within "osnoise top's runtime" "$measured" $runtime $((runtime + length))
within "its longest noise" "$single" "$length" $((length * 5 / 4))
within "all its noise" "$noise" $((2 * length)) $((length * (slow > 1 ? 10 * seconds : 4)))
same "noise without a cause" "$hardware" 0

[ -e events/osnoise/sample_threshold/hist ] || skip "osnoise hist needs CONFIG_HIST_TRIGGERS"
suffer "irq:$length irq:$length" osnoise hist -p $((seconds * 1000000)) -r $runtime -T $threshold -b "$length" -E 10
same "osnoise hist's long gaps" "$(row "$length " | xargs)" 2
same "instances left" "$(ls instances)" ''
