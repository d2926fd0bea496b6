#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Direct calls, alone and beside other ftrace_ops; the cases are in modules/hook_direct.c.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs DYNAMIC_FTRACE_WITH_DIRECT_CALLS

load hook_direct
for name in alone refusals redirected changing; do
	run_case hook_direct $name
	same "functions traced after $name" "$(hooked)" ""
done

run_case hook_direct hold
has "the flags" '^direct_one \[hook_direct\] \(1\) [R ]   D   M ' enabled_functions
has "the target" $'^\tdirect-->add_10\\+0x0/' enabled_functions
put set_ftrace_filter direct_one
put current_tracer function
run_case hook_direct call
has "two ftrace_ops" '^direct_one \[hook_direct\] \(2\) [R ]   D ' enabled_functions
same "calls that the function tracer saw" "$(count ': direct_one <-case_call')" 1

put current_tracer function_graph
result=
if [ -e options/funcgraph-retval ]; then
	put options/funcgraph-retval 1
	result=" /\*${ret}0xb "
fi
run_case hook_direct call
same "calls that the graph tracer saw" "$(count "direct_one.*\(\);$result")" 1
put current_tracer nop
run_case hook_direct call
run_case hook_direct release
unload hook_direct
