#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Time asleep and time without a CPU are those of known causes, also at both ends of a recording.
# boot: COUNT=1 APPEND=preempt=full
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

ms=1000000
few=(-l 'calls_slow calls_job calls_nap calls_spin')

# A sleep ends at a tick, and so up to 10 ms late.
for format in svg folded json txt; do
	flame nap.$format -s "${few[@]}" chrt -f 1 sh -c "echo 30 >$run/slow; echo 5000 >$run/spin"
done
parse nap.{svg,folded,json}
for file in nap.{svg,folded,json}; do
	within "asleep in $file" "$(time_in "$file" 'sh;calls_slow;calls_job;calls_nap;[asleep]')" \
		$((29 * ms)) $((40 * ms))
	lacks "a wait of a task that works" 'calls_spin;' "$out/$file.stacks"
done
within "asleep in the table" "$(cell nap.txt calls_nap -1)" $((29 * ms)) $((40 * ms))
within "work in the table" "$(cell nap.txt calls_spin 1)" $((5 * ms)) $((5 * ms + 50000 * slow))
within "a caller's total, which is without the sleep" "$(cell nap.txt calls_slow 3)" 1 $((ms * slow))
same "the first function" "$(awk '!/^#/ { print $NF; exit }' "$out/nap.txt")" calls_spin
fill=$(grep -A1 '<title>\[asleep\]' "$out/nap.svg" | grep -o 'fill="#[0-9a-f]*"')
same "what has the colour of sleep: one frame, and the legend" "$(count "$fill" "$out/nap.svg")" 2

# A real-time task takes the CPU for 40 ms, in the middle of 200 ms of work.
cat >"$out/beside" <<-END
	chrt -f 2 sh -c 'echo 10 >$run/slow; echo 40000 >$run/spin' &
	echo 200000 >$run/spin
	wait
END
if configured PREEMPTION; then
	flame preempted.folded -s "${few[@]}" sh "$out/beside"
	parse preempted.folded
	within "preempted" "$(time_in preempted.folded 'sh;calls_spin;[runnable]')" $((40 * ms)) $((50 * ms * slow))
	lacks "sleep of a preempted task" 'calls_spin;\[asleep' "$out/preempted.folded"
fi

serve
order thread idle slow 1000000 1
order thread regular slow 15 1000000
eventually "a thread sleeps" naps idle
# Nothing preempts it then, so a recording can begin only while it sleeps.
eventually "the other has begun" naps regular
chrt -f -p 1 "$(thread_named regular)"
flame service.folded -s -p $service --seconds 0.5
parse service.folded
slept=$(awk '/\[asleep\] [0-9]+$/ { ns += $NF } END { printf "%.2f", ns / 1e9 }' "$out/service.folded")
has "the summary" "recorded for 500.00 ms; the tasks were $slept s asleep" "$said"
# Two threads sleep throughout. The third works between its sleeps, and for long under the checkers.
within "their sleep, in hundredths of a second" $((10#${slept/./})) $((slow > 1 ? 125 : 140)) 150
has "a sleep that is older than the recording, and outlasts it" \
	"^idle;\\[begun earlier\\];.*vfs_write;.*;calls_nap;.*\\[asleep\\] $((500 * ms))\$" "$out/service.folded"
has "the main thread" "^workers;\\[begun earlier\\];.*pipe_read;\\[asleep\\] $((500 * ms))\$" "$out/service.folded"
has "a later callee of an older call" '^regular;calls_tree;calls_branch ' "$out/service.folded"
lacks "the kernel's entry code" 'entry_SYSCALL|el0t_64_sync' "$out/service.folded"
# The tracer's own cost is left out of this, and the checkers multiply it.
within "a thread that is always in the kernel" "$(time_in service.folded regular)" \
	$(((slow > 1 ? 430 : 495) * ms)) $((501 * ms))

# The selection of functions applies to the older calls too.
flame roots.folded -s -p $service -T 0.1 -g calls_nap -d 1
same "under -g and -d" "$(grep -v '^regular' "$out/roots.folded")" "idle;[begun earlier];calls_nap;[asleep] $((100 * ms))"

# Calls that are in progress at the end have the time that they took until then.
for sleep in -s ''; do
	watch open.folded $sleep -p $service -T 1 -l calls_spin
	order thread busy spin 1200000 1
	watched 0
	parse open.folded
	within "work that outlasts the recording ($sleep)" "$(time_in open.folded 'busy;calls_spin')" \
		$((950 * ms)) $((1000 * ms))
	same "unfinished calls" "$(told 'calls? unfinished')" 1
	eventually "the work ends" eval '! thread_named busy'
done
exec 9>&-
wait $service

# A ring buffer has waits if it has context switches, unless entries are written late.
put set_ftrace_filter 'calls_job calls_nap'
put events/sched/sched_switch/enable 1
put current_tracer function_graph
traced slow 30
flame ring.folded
put tracing_thresh 1000
traced slow 30
flame late.folded
parse ring.folded late.folded
within "asleep in the ring buffer" "$(time_in ring.folded 'bash;calls_job;calls_nap;[asleep]')" \
	$((29 * ms)) $((41 * ms))
within "under a threshold" "$(time_in late.folded 'bash;calls_job')" $((29 * ms)) $((41 * ms))
lacks "a wait under a threshold" asleep "$out/late.folded"
