#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's boot parameters do what it shows.
# boot: APPEND='ftrace=function_duration tracing_thresh=1000 ftrace_filter=*_init,*_probe traceoff_after_boot'
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

title="What slowed the boot?"
[[ $(</proc/cmdline) = *" $(blocks_of "$title" | grep -m 1 .)" ]] || fail "the tutorial has other parameters"
# Which calls are the slowest depends on the machine.
# shellcheck disable=SC2317 # The tutorial calls it.
head() { cat; }
follow "$title"
