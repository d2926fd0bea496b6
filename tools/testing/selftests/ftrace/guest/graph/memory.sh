#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A shadow stack is a page, and there are none without a user, even for tasks asleep inside.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

slab=/sys/kernel/slab/graph_stack
stacks() { echo 1 >$slab/shrink; cut -d' ' -f1 $slab/objects; }
no_stacks() { (($(stacks) == 0)); }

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
within stacks "$(stacks)" ${#tasks[@]} $((${#tasks[@]} + 100))

put current_tracer nop
eventually "all stacks are freed" no_stacks
for pid in $(jobs -p); do
	kill "$pid"
	wait "$pid"
	same "a sleeper's end" $? 143
done
