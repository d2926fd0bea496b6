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
