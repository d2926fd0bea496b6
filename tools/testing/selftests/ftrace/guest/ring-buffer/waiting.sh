#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Readers sleep until there is enough for them, or they are told to give up.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

ring-readers poll blocking snapshot || fail "binary readers"

fresh
taskset -c 1 grep -m 1 . trace_pipe >/tmp/woken &
sleep 0.3
kill -0 $! || fail "trace_pipe did not wait"
taskset -c 0 sh -c 'echo wake up >trace_marker'
eventually "one record wakes trace_pipe" grep -q 'wake up' /tmp/woken
wait
