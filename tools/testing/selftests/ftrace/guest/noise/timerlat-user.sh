#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Who may open timerlat_fd, and what ends a user-space timerlat thread.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

needs HWLAT_TRACER TIMERLAT_TRACER
says() { has "the reason" "$1" error_log; : >error_log; }

same "without the tracer" "$(timerlat-user 1 1 0)" EINVAL
says "no instance has 'timerlat'"
put osnoise/timerlat_period_us 10000
put current_tracer timerlat
same "beside the kernel's thread" "$(timerlat-user 1 1 0)" EINVAL
says NO_OSNOISE_WORKLOAD
put osnoise/options NO_OSNOISE_WORKLOAD
same "the kernel's threads" "$(threads timerlat/)" ''
[[ $(cat osnoise/per_cpu/cpu1/timerlat_fd 2>&1) = *'not permitted' ]] || fail "an unbound task was let in"
says 'bound to CPU 1 alone'

fresh
timerlat-user 1 100000 0 &
eventually "the first thread" shows user-ret
same "a second thread" "$(timerlat-user 1 1 0)" EBUSY
says "pid $!"
same "one on another CPU" "$(timerlat-user 0 2 0)" ok
put current_tracer nop
wait $! 2>/dev/null
same "its end, with the tracer's" $? 137

put current_tracer timerlat
same "a thread that moves" "$(timerlat-user 1 2 0 0)" EINVAL
says 'has left CPU 1'
stopped || fail "tracing went on"
has "the note" 'due to exception: timerlat user-thread migrated$'
