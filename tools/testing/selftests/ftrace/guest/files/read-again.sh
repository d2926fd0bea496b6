#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Reading trace or snapshot from its start again is as good as opening it again.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# again FD FILE WHEN
again() {
	perl -e 'sysseek STDIN, 0, 0; print while sysread STDIN, $_, 4096' <&"$1" >/tmp/again
	same "$2 after $3" "$(</tmp/again)" "$(<"$2")"
}

exec {trace}<trace {snapshot}<snapshot
again $trace trace "nothing"
again $snapshot snapshot "nothing"

put buffer_subbuf_size_kb 8
put trace_marker larger
again $trace trace "a change of sub-buffers"
has "the record in a larger sub-buffer" ': larger$' /tmp/again

put snapshot 1
again $snapshot snapshot "the first one was taken"
has "the record in the snapshot" ': larger$' /tmp/again
put snapshot 0
again $snapshot snapshot "it was freed"

put set_ftrace_filter check_kill_permission
put current_tracer function_graph
pokes 3
put tracing_on 0
again $trace trace "a change of tracer"
has "the new tracer's layout" 'check_kill_permission\(\);' /tmp/again

grep -qw wakeup available_tracers || skip "there is no wakeup tracer"
put current_tracer wakeup
for round in 1 2; do
	put tracing_max_latency 0
	put tracing_on 1
	nice -n -10 sleep 0.05
	put tracing_on 0
	again $trace trace "report $round"
	has "report $round" '==> ' /tmp/again
done
