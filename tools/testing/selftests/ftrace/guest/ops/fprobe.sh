#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The fprobe API as a module uses it; the cases are in modules/hook_fprobe.c.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs FPROBE

load hook_fprobe
for name in choosing data limit sleepers; do
	run_case hook_fprobe $name
	same "functions traced after $name" "$(hooked)" ""
done

# The handlers check that they are told of the real caller.
put set_ftrace_filter 'probed_*'
put current_tracer function_graph
run_case hook_fprobe limit
same "calls that the graph tracer saw" "$(count 'probed_nested.*\(\)( \{|;)$')" 20
put current_tracer nop
unload hook_fprobe
