#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tracer's own stack walk finds the frames that the host's unwinder does: in tasks, interrupts
# and faults, through hooked returns, and while modules come and go.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load twins

work() {
	load "$1"
	cat /proc/self/smaps /proc/meminfo >/dev/null
	sleep 0.1
	unload "$1"
}

enough() { work calls; work fast; (($(</sys/module/twins/parameters/stacks) > $1 / slow)); }

run_case twins watch_stacks
eventually "plain stacks" enough 15000
put set_ftrace_filter 'vfs_* *_init_module* do_sys*'
put current_tracer function_graph
add kprobe_events 'r:back ksys_read'
put events/kprobes/back/enable 1
eventually "stacks with hooked returns" enough 25000
run_case twins judge_stacks
echo "$(</sys/module/twins/parameters/stacks) stacks of $(</sys/module/twins/parameters/frames) frames"
