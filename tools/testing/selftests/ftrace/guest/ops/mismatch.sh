#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A site with the wrong bytes is left alone and reported, and function tracing stops.
# boot: APPEND="panic_on_warn=0"
# expect-console: WARNING: .*ftrace/sites/patch.c
# expect-console: call site at tampered_with.* holds (0f 1f 44 00 5a, not 0f 1f 44 00 00|3f 20 03 d5, not 1f 20 03 d5)
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load hook_api
run_case hook_api hold_permanent
put set_ftrace_filter check_kill_permission
put current_tracer function
load hook_mismatch
add set_ftrace_filter tampered_with

same "what stays traced" "$(hooked | cut -d' ' -f1)" hooked_one
fresh; pokes 3
same "calls traced" "$(count check_kill_permission)" 0
same "the switch" "$(</proc/sys/kernel/ftrace_enabled)" 0
same "switching on again" "$(writes --truncate /proc/sys/kernel/ftrace_enabled 1)" ENODEV
put current_tracer nop
same "starting the tracer again" "$(writes --truncate current_tracer function)" ENODEV

run_case hook_api release
unload hook_api
unload hook_mismatch
