#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A snapshot wakes the ring's readers. One that this wake-up takes does not wake them again.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# The command has a count, so that a loop uses that up and does not hang the machine.
put set_ftrace_filter __wake_up:snapshot:100000
hold epoll trace_pipe bash -c 'echo 1 >snapshot; sleep 0.2' || fail "cannot watch trace_pipe"
within "snapshots left" "$(sed -nE 's/.*:snapshot:count=([0-9]+)$/\1/p' set_ftrace_filter)" 95000 99999
