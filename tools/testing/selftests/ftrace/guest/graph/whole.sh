#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-whole keeps all of a slow or failed root, with its events, and nothing of the others.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

written() { awk '/^(entries|overrun|dropped events):/ { sum += $NF } END { print sum }' per_cpu/cpu0/stats; }
SLOW="calls_slow() { $TREE calls_job() { $TREE calls_nap(); $TREE } $TREE }"

put set_ftrace_filter 'calls_*'
put set_graph_function 'calls_slow calls_forest calls_fail'
put tracing_thresh 15000
put options/funcgraph-whole 1
put current_tracer function_graph

traced slow 30
same "a slow root" "$(shape trace)" "$SLOW"
within "its sleep" "$(took calls_nap)" 30000000 50000000
traced slow 1
same "records of a quick one" "$(written)" 0
has "the reason" '^# no calls: .* tracing_thresh, 15000 us'

# Events and their stacks stand where they happened, and go with their root.
put set_event 'timer:timer_start syscalls:sys_enter_write'
put events/timer/timer_start/filter 'function.function == process_timeout'
traced slow 30
same "an event" "$(shape trace | sed 's/timer_start: [^*]*/EVENT /')" "${SLOW/calls_nap();/calls_nap() { /* EVENT */ \}}"
put options/stacktrace 1
traced slow 30
has "its stack" '^ => calls_nap'
traced slow 1
same "records of a quick root with events" "$(written)" 0
put options/stacktrace 0

# A trigger that ends the recording keeps the tree so far, with its own event.
trigger=events/timer/timer_start/trigger
so_far="calls_slow() { $TREE calls_job() { $TREE calls_nap() { /* EVENT */"
put $trigger "traceoff if function.function == process_timeout && common_pid == $$"
traced slow 1
same "up to a traceoff" "$(shape trace | sed 's/timer_start: [^*]*/EVENT /')" "$so_far"
put $trigger '!traceoff'
if [ -e snapshot ]; then
	put $trigger "snapshot if function.function == process_timeout && common_pid == $$"
	traced slow 30
	same "up to a snapshot" "$(shape snapshot | sed 's/timer_start: [^*]*/EVENT /')" "$so_far"
	same "the leaves after it" "$(count calls_leaf)" 12
	put $trigger '!snapshot'
	put snapshot 0
fi
put events/timer/timer_start/filter 0
put set_event ''

if [ -e options/funcgraph-args ]; then
	put options/funcgraph-args 1
	traced slow 30
	has "a quick callee's arguments" 'calls_leaf( \[calls\])?\((n=1|0x1,.*)\);'
	put options/funcgraph-args 0
fi

# A tree that outgrows its limit is closed, and accounts for every call.
put tracing_thresh 1
put buffer_size_kb 4096
traced forest 2000
same "a large tree" "$(count 'calls_leaf')" 6000
lacks "a cut in it" 'is cut'
traced forest 5000
missing=$(sed -nE 's/.*the tree is cut here: ([0-9]+) calls and events are missing.*/\1/p' trace)
within "the calls that a cut tree keeps" "$(count 'calls_.*\(\)')" 10000 15000
same "those and the missing ones" $(($(count 'calls_.*\(\)') + missing)) 25001
same "its lines at a wrong depth" "$(misdrawn <(grep -v 'is cut' trace))" ''

put max_graph_depth 3
traced forest 5000
missing=$(sed -nE 's/.*the tree is cut here: ([0-9]+) calls and events are missing.*/\1/p' trace)
same "the same, without the deepest calls" $(($(count 'calls_.*\(\)') + missing)) 15001
put max_graph_depth 0

# Interrupts, with their events, land on every instruction.
put set_ftrace_filter "calls_* $timer_irq hrtimer_*"
put set_event hrtimer_expire_entry
traced storm 1000
has "interrupts" "$timer_irq"
has "their events" 'hrtimer_expire_entry: .*calls_tick'
same "lines at a wrong depth among them" "$(misdrawn <(grep -v '|  */\*' trace))" ''
same "leaves among them" "$(count calls_leaf)" 3000
put set_event ''
put set_ftrace_filter 'calls_*'

# Two instances hold the same calls, each by its own rules.
mkdir instances/inner
put instances/inner/set_ftrace_filter 'calls_*'
put instances/inner/set_graph_function calls_job
put instances/inner/current_tracer function_graph
traced slow 5
same "the outer root" "$(shape trace)" "$SLOW"
same "the inner one" "$(shape instances/inner/trace)" "calls_job() { $TREE calls_nap(); $TREE }"
rmdir instances/inner

# Tasks that end inside a root give its memory back: these need more than the pool has.
put set_ftrace_filter ''
put set_graph_function 'do_exit calls_forest'
put tracing_thresh 1000000
for _ in {1..150}; do
	(:)
done
put set_ftrace_filter 'calls_*'
put tracing_thresh 1
sleep 0.5
traced forest 2000
lacks "a cut after many exits" 'is cut'

# So do tasks that stay asleep in a root which is no longer one. Each of these writes takes 1 MiB.
put tracing_thresh 900000000
put set_ftrace_filter ''
put set_graph_function '*_sys_write calls_forest'
put tracing_on 1
mkfifo /tmp/drained
exec {drained}<>/tmp/drained
readers=()
for _ in {1..17}; do
	dd if=/dev/zero bs=12M count=1 status=none | { head -c 11M >/dev/null; echo >&$drained; exec sleep infinity; } &
	readers+=($!)
	read -r -u $drained _
done
put set_ftrace_filter 'calls_*'
put tracing_thresh 1
traced forest 2000
has "a cut while they hold the pool" 'is cut'
put set_graph_function calls_forest
traced forest 2000
lacks "a cut once they are forgotten" 'is cut'
put tracing_thresh 900000000
kill "${readers[@]}"
wait

# Without set_graph_function the root is the system call, even if it is not traced itself.
put set_graph_function ''
put tracing_thresh 15000
traced slow 30
same "within a system call" "$(shape trace)" "$SLOW"

[ -e options/funcgraph-errors ] || exit 0
put set_graph_function 'calls_fail calls_slow'
put options/funcgraph-errors 1
traced fail 1
same "a quick root that fails" "$(count 'calls_leaf') $(count "calls_fail.*$ret-16 EBUSY")" '6 1'
traced fail 0
same "records of one that succeeds" "$(written)" 0
traced slow 30
has "a slow one that does not fail" calls_nap
put tracing_thresh 0
traced slow 30
same "its records without a threshold" "$(written)" 0
