#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tracer sched_switch shows each sleep and wakeup of a task, with no event on.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put current_tracer sched_switch
perl -e '$0 = "napper"; select undef, undef, undef, 0.02 for 1 .. 10' & napper=$!
wait $napper
put tracing_on 0
within "sleeps" "$(count "napper-$napper .*: +$napper:120:S ==> \[00[01]\] +[0-9]+: *[0-9]+:R ")" 9 10
within "wakeups" "$(count ":[A-Z]   \+ \[00[01]\] +$napper:120:R napper\$")" 10 1000
same "events" "$(<set_event)" ""
