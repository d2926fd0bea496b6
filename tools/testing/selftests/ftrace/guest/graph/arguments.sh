#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-args, alone, with funcgraph-retaddr, and where entries are written late.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-args ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
put current_tracer function_graph
put options/funcgraph-retaddr 1
put set_ftrace_filter 'vfs_write shmem_write_begin'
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
# pahole leaves out the functions that ThinLTO has renamed.
has "arguments alone" '  shmem_write_begin(\((file|iocb)=0x.*, pos=0, len=|\.llvm\.[0-9]+\(0x.*, 0x0, )0x309, .*\);$'
has "neither" '  vfs_write\(\) \{$'
lacks "after they went off" '(count|len)=0x30a'

# Each call of a tree has its own, though quick calls came and went in between.
put set_ftrace_filter 'do_nanosleep hrtimer_nanosleep hrtimer_start_range_ns common_nsleep'
put tracing_thresh 100000
put trace_options 'funcgraph-tree funcgraph-args'
fresh
sleep 0.123
put tracing_on 0
has "an outer call" ' common_nsleep\(which_clock=0, flags=0, rqtp=0x[0-9a-f]+\) \{$'
has "the next" '   hrtimer_nanosleep\(rqtp=12300000[01], mode=1, clockid=0\) \{$'
has "the innermost" '     do_nanosleep\(t=0x[0-9a-f]+, mode=1\);$'

if [ -e options/funcgraph-errors ]; then
	put tracing_thresh 0
	put set_ftrace_filter "$mkdirat filename_create"
	put trace_options 'nofuncgraph-tree funcgraph-errors funcgraph-retaddr'
	fresh
	mkdir -m 751 /tmp 2>/dev/null
	put tracing_on 0
	has "a failed call" " $mkdirat\(dfd=-100, name=0x[0-9a-f]+, mode=0x1e9\) \{ "
	has "its cause" " filename_create\(dfd=-100, .*\); /\* $(from $mkdirat) ret=-17 EEXIST \*/\$"
fi
