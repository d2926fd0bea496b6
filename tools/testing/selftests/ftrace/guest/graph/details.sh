#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-retaddr and funcgraph-args, alone, together, and under other options.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

from() { echo "<-$1\+0x[0-9a-f]+/0x[0-9a-f]+( \[calls\])?"; }

put set_ftrace_filter 'calls_tree calls_branch calls_leaf'
put current_tracer function_graph
put options/funcgraph-retaddr 1
traced tree 1
has "a call that calls" "calls_branch \[calls\]\(\) \{ /\* $(from calls_tree) \*/\$"
has "a leaf" "calls_leaf \[calls\]\(\); /\* $(from calls_branch) \*/\$"
same "the same graph" "$(drawn | sed 's, /\*.*,,' | xargs)" "$TREE"

# The second user of a call finds the hook's address where the caller's was.
mkdir instances/second
put instances/second/set_ftrace_filter calls_branch
put instances/second/options/funcgraph-retaddr 1
put instances/second/current_tracer function_graph
traced tree 1
has "the first user" "calls_branch.* $(from calls_tree) "
has "the second" "calls_branch.* $(from calls_tree) " instances/second/trace
rmdir instances/second

if [ -e options/funcgraph-retval ]; then
	put set_ftrace_filter 'calls_*'
	put options/funcgraph-errors 1
	traced attempts 1000
	has "an entry that was written late" "calls_find.*; /\* $(from '[a-z_.0-9]+') ret=-28 \*/\$"
	put options/funcgraph-errors 0
fi

[ -e options/funcgraph-args ] || exit 0
put set_ftrace_filter 'vfs_write rw_verify_area'
for options in funcgraph-args funcgraph-compensate 'nofuncgraph-compensate nosleep-time'; do
	put trace_options "$options"
	fresh
	printf '%777s' '' >/tmp/details
	put tracing_on 0
	has "both, after $options" "vfs_write\(file=0x.*, count=0x309, pos=0x[0-9a-f]+\) \{ /\* $(from ksys_write) \*/\$"
done

put trace_options 'sleep-time nofuncgraph-retaddr'
fresh
printf '%777s' '' >/tmp/details
put trace_options nofuncgraph-args
printf '%778s' '' >/tmp/details
put tracing_on 0
has "arguments alone" '  rw_verify_area\(read_write=1, file=0x.*, count=0x309\);$'
has "neither" '  vfs_write\(\) \{$'
lacks "after they went off" count=0x30a
