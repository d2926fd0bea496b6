#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A new maximum wakes nobody while nobody watches tracing_max_latency.
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER INOTIFY_USER
mkdir instances/work
put instances/work/set_event workqueue:workqueue_queue_work
settings osnoise runtime_us=10000 period_us=20000
put current_tracer osnoise
has_maximum() { (($(<tracing_max_latency) > 0)); }
eventually "a maximum" has_maximum
sleep 0.1
lacks "work for a watcher" function=notify_watchers instances/work/trace

put tracing_on 0
put tracing_max_latency 0
modified tracing_max_latency bash -c 'echo 1 >tracing_on' || fail "a watcher is not told"
has "work for a watcher, on no CPU in particular" "function=notify_watchers workqueue=events_unbound" \
	instances/work/trace
