#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rtla's four tools count what the period promises.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/noise/common.bash
. "${0%/*}/common.bash"

# r TOOL VIEW OPTION...: one second on CPU 1, into /tmp/out.
r() { rtla "$@" -c 1 -d 1s >/tmp/out 2>&1 || fail "rtla $*: $(tail -n 3 /tmp/out)"; }

r timerlat top -q -p 20000 -P f:42
within "timerlat top" "$(largest '1 #([0-9]+)' /tmp/out)" 25 110
r timerlat hist -p 20000
within "timerlat hist" "$(largest 'count: +([0-9]+) ' /tmp/out)" 25 110
r osnoise top -q -p 100000 -r 20000
within "osnoise top" "$(largest '1 #([0-9]+)' /tmp/out)" 4 22
[ -e events/osnoise/sample_threshold/hist ] || skip "osnoise hist needs CONFIG_HIST_TRIGGERS"
r osnoise hist -p 100000 -r 20000
within "osnoise hist" "$(largest 'count: +([0-9]+)' /tmp/out)" 10 1000000
same "instances left" "$(ls instances)" ''
