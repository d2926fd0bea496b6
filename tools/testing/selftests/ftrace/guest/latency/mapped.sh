#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A latency tracer and a mapped ring buffer exclude each other, since the mapping
# would keep the tracer from saving its report.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -qw wakeup available_tracers || skip "there is no wakeup tracer"
put options/function-trace 0
put current_tracer wakeup
churn-load map per_cpu/cpu0/trace_pipe_raw 2>/tmp/why && fail "the ring buffer was mapped under wakeup"
has "the errno" 'busy' /tmp/why
has "the reason" "no mapping under 'wakeup'" error_log
put current_tracer nop
churn-load map per_cpu/cpu0/trace_pipe_raw || fail "the ring buffer cannot be mapped afterwards"

exec {raw}<per_cpu/cpu0/trace_pipe_raw
refused current_tracer wakeup EBUSY
exec {raw}<&-
