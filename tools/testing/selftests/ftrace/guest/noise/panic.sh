#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# PANIC_ON_STOP turns a stop condition into a panic.
# expect-console: Kernel panic - not syncing: tracer hit stop condition on CPU 0
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
settings osnoise cpus=0 options=PANIC_ON_STOP stop_tracing_us=1000
load disturb
put current_tracer timerlat
disturb masked 0 10000
fail "the kernel lives"
