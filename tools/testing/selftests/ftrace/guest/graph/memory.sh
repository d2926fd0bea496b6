#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A shadow stack takes one page. All are freed with fgraph's last user, even those of
# tasks that sleep inside traced calls.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

slab=/sys/kernel/slab/graph_stack
objects() { echo 1 >"/sys/kernel/slab/$1/shrink"; cut -d' ' -f1 "/sys/kernel/slab/$1/objects"; }
none() { (($(objects "$1") == 0)); }

put set_ftrace_filter 'calls_* schedule* kthread worker_thread do_idle vfs_write'
put current_tracer function_graph
[ -e $slab/objects ] || skip "no CONFIG_SLUB_DEBUG"
# KASAN adds a red zone to each.
((slow > 1)) && size=object_size || size=slab_size
same "the size of one" "$(<"$slab/$size")" 4096

for _ in {1..20}; do
	call slow 100000 &
done
eventually "the tasks sleep" asleep $!
tasks=(/proc/[0-9]*/task/*)
within stacks "$(objects graph_stack)" ${#tasks[@]} $((${#tasks[@]} + 100))

put current_tracer nop
# With a shadow call stack a task keeps its own until it returns, which some never do.
if configured SHADOW_CALL_STACK; then
	skip "sleeping tasks stay traced under CONFIG_SHADOW_CALL_STACK"
fi
eventually "all stacks are freed" none graph_stack
for pid in $(jobs -p); do
	kill "$pid"
	wait "$pid"
	same "a sleeper's end" $? 143
done

# Logs come and go with the options that need them.
put current_tracer function_graph
tasks=(/proc/[0-9]*/task/*)
put tracing_thresh 1000
put trace_options funcgraph-tree
for option in errors args; do
	[ -e options/funcgraph-$option ] || continue
	put options/funcgraph-$option 1
	within "logs under funcgraph-$option" "$(objects graph_log)" $((${#tasks[@]} - 5)) $((${#tasks[@]} + 100))
	put options/funcgraph-$option 0
	eventually "the logs of funcgraph-$option are freed" none graph_log
done
