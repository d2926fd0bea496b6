#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# copy_trace_marker copies the top level's markers to an instance.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

counts() { echo "$(count "$1") $(count "$1" instances/a/trace) $(count "$1" instances/b/trace)"; }

mkdir instances/{a,b}
same "at first" "$(cat {.,instances/a}/options/copy_trace_marker | xargs)" "1 0"
put trace_marker before
same "with no copies" "$(counts ' before$')" "1 0 0"

put instances/a/options/copy_trace_marker 1
put trace_marker copied
printf 'ABCDxyz' >trace_marker_raw
put instances/a/trace_marker own
same "a text" "$(counts "$mine tracing_mark_write: copied\$")" "1 1 0"
same "raw bytes" "$(counts '# 44434241 buf: 78 79 7a')" "1 1 0"
same "an instance's own" "$(counts ' own$')" "0 1 0"

put instances/a/events/ftrace/print/trigger 'traceoff if buf ~ "stop*"'
put trace_marker stop
same "a trigger in the instance" "$(cat {.,instances/a}/tracing_on | xargs)" "1 0"
put trace_marker missed
same "an instance that is off" "$(counts ' missed$')" "1 0 0"

put instances/b/options/copy_trace_marker 1
put options/copy_trace_marker 0
put trace_marker elsewhere
same "not at the top level" "$(counts ' elsewhere$')" "0 0 1"
put options/markers 0
same "with markers off" "$(writes --append trace_marker refused)" EINVAL
put options/markers 1

# Instances go while copies are on their way.
while :; do echo load >trace_marker; done 2>/dev/null &
rmdir instances/{a,b}
kill $!
wait
: >error_log
same "with nobody to take it" "$(writes --append trace_marker nowhere)" EBADF
has "the reason" copy_trace_marker error_log
put options/copy_trace_marker 1
put trace_marker again
same "as at first" "$(count ' again$')" 1
