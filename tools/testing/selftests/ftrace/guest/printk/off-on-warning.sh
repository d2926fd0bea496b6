#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# traceoff_on_warning keeps what led to a warning. A tampered call site is the cause of one.
# boot: APPEND="panic_on_warn=0 traceoff_on_warning"
# expect-console: WARNING: .*ftrace/sites/patch.c
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_ftrace_filter check_kill_permission
put current_tracer function
load hook_mismatch
pokes 3
same "recording before the warning" "$(<tracing_on)" 1

add set_ftrace_filter tampered_with
same "recording after it" "$(<tracing_on)" 0
same "calls that were kept" "$(count check_kill_permission)" 3
has "the reason" 'Disabling tracing due to warning$' trace
unload hook_mismatch
