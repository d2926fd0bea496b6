#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ftrace_ops API as a module uses it; the cases are in modules/hook_api.c.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load hook_api
for name in filters arguments regs redirect recursion unwind kprobes live_patching lingering; do
	run_case hook_api $name
	same "functions traced after $name" "$(hooked)" ""
done
has "a function that was redirected" '^hooked_one \[hook_api\] \(0\) +M $' touched_functions
unload hook_api
