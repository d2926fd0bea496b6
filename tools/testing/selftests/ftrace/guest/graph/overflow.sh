#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Calls that do not fit on the shadow stack run as they should, and are counted.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

put set_ftrace_filter calls_deep
put current_tracer function_graph
put options/funcgraph-overrun 1

traced deep 100
same "calls that fit" "$(count 'calls_deep.*\(\)')" 100
lacks "a count" '^# overruns|Overruns: [1-9]'

traced deep 130
same "calls that fit" "$(count 'calls_deep.*\(\)')" 100
same "lines at a wrong depth" "$(misdrawn trace)" ""
has "the task's count" '^ \(Overruns: 30\)$'
has "the tracer's count" '^# overruns: 30 calls'
put current_tracer nop

if [ -e function_profile_enabled ]; then
	profile call deep 130
	same "profiled calls" "$(profiled calls_deep 2)" 100
	has "the profiler's count" '^# 30 calls.*overruns' trace_stat/function0
fi
