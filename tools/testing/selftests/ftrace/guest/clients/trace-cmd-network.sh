#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd sends a recording to a listener on the guest's loopback.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

port=4711
listening() { grep -q ":$(printf %04X $port) 0*:0000 0A" /proc/net/tcp; }
received() { trace-cmd report got.*.dat >out 2>err && [ "$(count ' sys_enter_write: ' out)" = 123 ]; }

trace-cmd listen -p $port -o got >listener 2>&1 &
eventually "the listener" listening
run trace-cmd record -N 127.0.0.1:$port -t -e sys_enter_write -f 'count == 777' "${writer[@]}"
eventually "the listener's copy" received
same "writes" "$(count "^ *[^ ]+-[0-9]+ .* fd: 0x0*1, buf: $buf, count: 0x0*309\$" out)" 123
