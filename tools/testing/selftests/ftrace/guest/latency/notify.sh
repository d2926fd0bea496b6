#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# inotify reports a new worst case.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs SCHED_TRACER
[ -e /proc/sys/fs/inotify ] || skip "the kernel lacks CONFIG_INOTIFY_USER"
put options/function-trace 0
put current_tracer wakeup_dl
modified tracing_max_latency chrt -d -T 1000000 -P 10000000 0 sleep 0.01 || fail "inotify was not told"

# With so low a threshold the worker that tells it would be news itself. It runs at most once in 10 ms.
needs IRQSOFF_TRACER
put current_tracer nop
mkdir instances/workers
put instances/workers/events/workqueue/workqueue_execute_start/enable 1
put tracing_thresh 1
put current_tracer irqsoff
modified tracing_max_latency sleep 1 || fail "inotify was not told under a threshold"
put current_tracer nop
grep -a 'function notify_watchers' instances/workers/trace >/tmp/runs || fail "the worker is not in the trace"
within "the median of microseconds between two runs" "$(grep -oE '[0-9]+\.[0-9]{6}' /tmp/runs | tr -d . |
	awk 'NR > 1 { print $1 - last } { last = $1 }' | sort -n | awk '{ gap[NR] = $1 } END { print gap[int((NR + 1) / 2)] }')" \
	5000 1000000
