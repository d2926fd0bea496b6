#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A snapshot wakes the readers. A snapshot triggered by that wakeup does not wake them again.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# The command has a count, so that a loop uses that up and does not hang the machine.
put set_ftrace_filter __wake_up:snapshot:100000
hold epoll trace_pipe bash -c 'echo 1 >snapshot; sleep 0.2' || fail "cannot watch trace_pipe"
within "snapshots left" "$(sed -nE 's/.*:snapshot:count=([0-9]+)$/\1/p' set_ftrace_filter)" 95000 99999

# Nor does one that a reader triggers by going to sleep. The reader still gets the next record.
put set_ftrace_filter '!__wake_up:snapshot'
: >trace
put snapshot 2
head -n 1 trace_pipe >/tmp/line &
eventually "the reader has opened the pipe" test /proc/$!/fd/3 -ef trace_pipe
add set_ftrace_filter schedule:snapshot:100000
sleep 0.3
left=$(sed -nE 's/^schedule:snapshot:count=([0-9]+)$/\1/p' set_ftrace_filter)
add set_ftrace_filter '!schedule:snapshot'
within "snapshots left beside a sleeping reader" "$left" 99000 99999
put trace_marker awake
eventually "the reader has the record" grep -q awake /tmp/line
