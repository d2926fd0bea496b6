#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The function_duration tracer.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

for option in duration-{cpu,proc,abstime,overrun} funcgraph-{tree,compensate}; do
	[ -e "options/$option" ] || fail "no options/$option under nop"
done
put set_ftrace_filter 'calls_*'
put current_tracer function_duration

traced tree 1
same "a line for each call, at its end" "$(drawn)" "    calls_leaf
    calls_leaf
  calls_branch
  calls_leaf
calls_tree"
has "a record for each" '^entries: 5$' per_cpu/cpu0/stats

put tracing_thresh 5000
fresh
put trace_marker before
call slow 20
put tracing_on 0
has header '^# tracing_thresh=5000$'
same "slow calls" "$(drawn)" "/* before */
    calls_nap
  calls_job
calls_slow"
has "no record for quick calls" '^entries: 4$' per_cpu/cpu0/stats
has "a line" '^ 0\) +[0-9]+\.[0-9]{9} \| +[23][0-9]{4}\.[0-9]{3} us \|  calls_slow \[calls\]$'
same "times are starts" "$(records | sort -k2,2n | sed 's/.*|  *//' | xargs)" \
	"/* before */ calls_slow [calls] calls_job [calls] calls_nap [calls]"

put trace_options 'noduration-cpu noduration-abstime'
has "no columns" '^ *[0-9]+\.[0-9]{3} us \|  calls_slow'
put trace_options 'duration-proc duration-overrun'
has "the other columns" "^ *[^ ]+-$$ +\| +[0-9.]+ us \|  calls_slow \[calls\] \(Overruns: 0\)$"
