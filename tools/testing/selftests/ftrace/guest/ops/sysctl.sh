#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernel.ftrace_enabled=0 detaches every ftrace_ops from its sites, unless one is PERMANENT.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

switch=/proc/sys/kernel/ftrace_enabled

load hook_api
put set_ftrace_filter check_kill_permission
put current_tracer function
put $switch 0
same "traced while off" "$(hooked)" ""
run_case hook_api refused_permanent
add set_ftrace_filter vfs_mkdir
fresh; pokes 3
put $switch 1
pokes 4
same "calls" "$(count "$mine check_kill_permission <-")" 4
same "traced when on again" "$(hooked | count . -)" 2

run_case hook_api hold_permanent
same "disabling a permanent ftrace_ops" "$(writes --truncate $switch 0)" EBUSY
same "the switch" "$(<$switch)" 1
run_case hook_api release
unload hook_api
