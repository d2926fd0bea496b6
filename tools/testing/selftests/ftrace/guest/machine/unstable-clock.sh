#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With an unstable TSC the clock is "global", and what the boot recorded before is kept.
# boot: APPEND="tsc=unstable trace_event=initcall_level"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs HAVE_UNSTABLE_SCHED_CLOCK
has "the clock" '\[global\]' trace_clock
same "the levels of the boot" "$(sed -n 's/.* level=//p' trace | sed -n '1p;$p' | xargs)" "console late"
put trace_marker now
same "the last record" "$(records | sed -n '$s/.*: //p')" now
put trace_clock mono
put reset 1
has "the clock after a reset" '\[global\]' trace_clock
