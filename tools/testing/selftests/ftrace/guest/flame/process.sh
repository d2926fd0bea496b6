#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# -p records all threads of a process, later ones too, and no other task.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

few=(-r -l 'calls_forest calls_tree calls_deep calls_slow calls_nap')
before=$(settings)
serve
order thread old slow 100 1000000
order thread idle slow 1000000 1
eventually "a thread sleeps" naps idle
while sleep 0.1; do call deep 2; done 9>&- &
bystander=$!

# The process ends with its orders, and so does the recording.
watch ended.json -p $service "${few[@]}"
[ ! -e set_trace_cgroup ] ||
	same "tracing of children, on our kernel" "$(<"instances/ftrace-flame-$watcher/options/function-fork")" 0
order thread late forest 7 3
order child child deep 3 1
eventually "the child ends" eval "ps -o stat= --ppid $service | grep -q Z"
eventually "the late thread ends" eval '! thread_named late'
sleep 0.5
exec 9>&-
watched 0
same "the settings" "$(settings)" "$before"
has "the summary" ': 0 records lost' "$said"
parse ended.json
has "a later thread" $'^late;calls_forest;calls_tree\t21\t' "$out/ended.json.stacks"
has "an earlier thread" '^old;calls_slow;calls_nap;\[asleep\]' "$out/ended.json.stacks"
has "one that slept" '^idle;\[begun earlier\];(calls_slow;)?calls_nap;\[asleep\]' "$out/ended.json.stacks"
lacks "a child or a bystander" 'calls_deep' "$out/ended.json.stacks"
same "the tracks' processes" "$(grep -o '"pid":[0-9]*' "$out/ended.json" | sort -u)" "\"pid\":$service"

# Ctrl-C is the usual end. Without job control, a background job would ignore it.
set -m
serve
first=$service
order thread '<a&b>' slow 20 1000000
exec 8>&9
serve
order thread second slow 20 1000000
watch stopped.svg -m 0 -p $first --pid $service "${few[@]}"
eventually "it says how to stop" grep -q 'recording until Ctrl-C' "$said"
sleep 1
kill -INT -- -$watcher
watched 130
set +m
same "the settings after Ctrl-C" "$(settings)" "$before"
kill -0 $first $service || fail "the signal reached the service"
parse stopped.svg
same "the tasks" "$(cut -f 1 "$out/stopped.svg.stacks" | grep -v ';' | xargs)" '<a&b> second'
has "the title" ">workers \\($first\\), workers \\($service\\)<" "$out/stopped.svg"

# With no process, all tasks are recorded, but for the reader and the idle tasks.
flame all.folded --seconds 0.5 -l 'calls_deep calls_nap schedule* vfs_read'
has "a thread" '^second;calls_nap' "$out/all.folded"
lacks "the reader or an idle task" '^(ftrace-flame|<idle>|swapper)' "$out/all.folded"
kill $bystander

# A reader that falls behind says so, and takes no time for a sleep that it has not seen. A
# thread that is known to have woken on a CPU without a loss gets its true times instead.
order thread unseen slow 1000000 1
eventually "a thread sleeps" naps unseen
watch behind.folded -s -b 16 -p $service "${few[@]}"
kill -STOP $watcher
order thread flood forest 5000 1
sleep 0.5
eventually "the flood ends" eval '! thread_named flood'
kill -CONT $watcher
kill -TERM $watcher
watched 143
within "lost records" "$(told 'records lost')" 9000 12000
has "advice" 'try a larger -b' "$said"
has "the thread that may have run" '^unseen;.*;calls_nap;\[lost\] ' "$out/behind.folded"
lacks "its sleep" '^unseen;.*\[asleep\]' "$out/behind.folded"
same "the settings after a loss" "$(settings)" "$before"

# timeout(1) sends its signal to the program, and then to its group. That is one request.
watch twice.folded -b 16384 -p $service "${few[@]}"
kill -STOP $watcher
order thread flood forest 50000 1
sleep 0.5
eventually "the flood ends" eval '! thread_named flood'
kill -TERM $watcher
kill -CONT $watcher
sleep 0.05
kill -TERM $watcher
watched 143
lacks "a signal that is repeated at once" 'left out' "$said"

# More threads than one write selects on the stock kernel.
for ((i = 0; i < 600; i++)); do order thread crowd slow 1000000 1; done
order thread last slow 1000000 1
crowd_sleeps() {
	naps last && [ "$(thread_named crowd | sed "s,.*,/proc/$service/task/&/stack," |
		xargs grep -l calls_nap | wc -l)" = 600 ]
}
eventually "the crowd sleeps" crowd_sleeps
flame crowd.folded -s -p $service -T 0.25 -l calls_nap
has "600 threads" "^crowd;\\[begun earlier\\];calls_nap;\\[asleep\\] $((600 * 250000000))\$" "$out/crowd.folded"
