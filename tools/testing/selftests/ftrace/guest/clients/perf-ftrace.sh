#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf ftrace drives the function and graph tracers, and restores the settings.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

# It stops reading as soon as its command exits, so the command lingers.
# shellcheck disable=SC2016
reader=(perl -e 'open Z, "/dev/zero"; sysread Z, $b, 777 for 1 .. 40; sleep 1')

run perf ftrace -t function -T read_zero -- "${reader[@]}"
same "calls" "$(count ' read_zero <-[a-z_]+read' out)" 40
run perf ftrace -t function_graph -G vfs_read --graph-opts depth=2,noirqs -- "${reader[@]}"
# A reader of the pipe may get an entry before its return is written, and then shows no leaf.
same "calls of the graph" "$(count '\|    read_zero\(\)(;| \{)' out)" 40
within "leaves" "$(count ' us +\|    read_zero\(\);' out)" 35 40
run perf ftrace latency -T read_zero -- "${reader[@]}"
same "calls in the histogram" "$(awk -F '|' '!/^#/ { n += $2 } END { print n }' out)" 40
same "the tracer afterwards" "$(<"$tracefs/current_tracer")" nop
