#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every kind of trampoline works while the kernel counts call depth and returns through thunks.
# boot: SKYLAKE=1 APPEND='spectre_v2=retpoline retbleed=stuff'
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/../graph/common.bash"

grep -qs Stuffing /sys/devices/system/cpu/vulnerabilities/retbleed ||
	skip "no CONFIG_MITIGATION_CALL_DEPTH_TRACKING"
put set_ftrace_filter 'calls_tree calls_branch calls_leaf'
put current_tracer function
traced tree 1
same "the function tracer" "$(count 'calls_leaf <-calls_(tree|branch)')" 3
put current_tracer function_graph
traced tree 1
same "fgraph" "$(shape trace)" "$TREE"
put current_tracer nop

put kprobe_events $'p:in calls_leaf\nr:out calls_leaf'
put set_event 'kprobes:*'
traced tree 1
same "with all registers" "$(count ' in: ') $(count ' out: ')" "3 3"
put set_event ''
: >kprobe_events

put set_ftrace_filter ''
put current_tracer function_graph
fresh
pokes 1
put tracing_on 0
has "every function" 'check_kill_permission'
put current_tracer nop
fresh
bash "${0%/*}/direct.sh" || fail "direct calls"
