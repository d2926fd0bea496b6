#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The measuring threads start and stop while an inherited perf event is attached to kthreadd.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/../noise/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
settings hwlat_detector width=1000 window=20000
settings osnoise runtime_us=1000 period_us=20000 timerlat_period_us=20000

# Only the children of kthreadd get there.
if old_host; then ends=kthread_exit; else ends=kthread_do_exit; fi
put kprobe_events "p:threads/ends $ends"
for event in events/threads/ends/id "kprobe $ends"; do
	# shellcheck disable=SC2086
	coproc follow 2 $event
	read -r -u "${COPROC[0]}" || fail "perf cannot follow kthreadd by $event"
	exec {answer}<&"${COPROC[0]}" {input}>&"${COPROC[1]}"
	eval "exec ${COPROC[1]}>&-"
	for tracer in hwlat osnoise timerlat nop; do
		timeout -s KILL $((20 * slow)) sh -c "echo $tracer >current_tracer" || fail "cannot choose $tracer"
	done
	exec {input}>&-
	read -r -u "$answer" ended
	# hwlat has one thread, and the other two one for each CPU. A kworker may end too.
	within "threads that ended, by $event" "$ended" 5 7
	wait
done
: >kprobe_events

# A thread's start waits for kthreadd, and its end for a CPU. Neither holds the mutex of tracefs,
# whose first word is its holder, but on PREEMPT_RT. Each value that is written is copied under it.
if configured KALLSYMS_ALL && ! configured PREEMPT_RT; then
	mkdir instances/waits
	for probe in made:__kthread_create_on_node stopped:kthread_stop copied:kmemdup_nul; do
		add kprobe_events "p:threads/${probe%:*} ${probe#*:} holder=@trace_mutex:x64"
	done
	put instances/waits/events/threads/enable 1
	for change in current_tracer={hwlat,osnoise} osnoise/cpus=1 tracing_on={0,1} current_tracer={timerlat,hwlat} \
		hwlat_detector/mode=per-cpu current_tracer=nop; do
		put "${change%=*}" "${change#*=}"
	done
	grep -aE -- "$mine" instances/waits/trace >/tmp/waits
	same "threads made and stopped" "$(count ' made: ' /tmp/waits) $(count ' stopped: ' /tmp/waits)" "9 9"
	self=$(sed -nE '/ copied: /s/.*holder=(0x[0-9a-f]{15}).$/\1/p' /tmp/waits | uniq)
	[[ $self = 0xf?????????????? ]] || fail "this shell is not seen to hold the mutex: '$self'"
	lacks "the mutex's holder" "(made|stopped): .*holder=$self" /tmp/waits
	rmdir instances/waits
fi
