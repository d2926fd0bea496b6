#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# traceoff_after_boot keeps the trace of the boot, and trace_event can wait for a module.
# boot: APPEND="trace_event=initcall_level,sched_process_exec,:mod:specimen traceoff_after_boot"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "recording" "$(<tracing_on)" 0
has "the last level" 'initcall_level: level=late$'
lacks "the first program" 'sched_process_exec: filename=/init '
load specimen
same "the module's events" "$(<events/specimen/enable)" 1
put tracing_on 1
/bin/true
has "enabled again" 'sched_process_exec: filename=/bin/true '
