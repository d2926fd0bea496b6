#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tracing_on stops and resumes recording, and keeps what was recorded.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "at boot" "$(<tracing_on)" 1
put set_ftrace_filter check_kill_permission
put current_tracer function
pokes 2
put tracing_on 0
same "off" "$(<tracing_on)" 0
pokes 3
same "a marker while off" "$(writes --append trace_marker lost)" EBADF
same "a raw marker while off" "$(writes --append trace_marker_raw lost)" EBADF
same "records while off" "$(records | wc -l)" 2
put tracing_on 0
put tracing_on 2
same "any other number is on, and offs do not nest" "$(<tracing_on)" 1
pokes 4
same "records after resuming" "$(records | wc -l)" 6
