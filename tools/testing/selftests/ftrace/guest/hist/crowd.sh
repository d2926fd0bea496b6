#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Threads race to add keys while the file is read, and a poll waits for a hit.
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

seek=events/syscalls/sys_enter_lseek

# 4 threads, each through 1000 keys 5 times.
put $seek/trigger 'hist:keys=offset:size=1024 if whence == 77'
add $seek/trigger 'hist:keys=offset,common_comm:vals=fd:size=512 if whence == 77'
hist-load keys 1000 5 &
while kill -0 $! 2>/dev/null; do
	same "keys shown twice" "$(grep -oE '^\{[^}]*' $seek/hist | sort | uniq -d)" ''
done
wait $! || fail "hist-load failed"
same totals "$(totals $seek)" '20000 1000 0 10240 512 9760'
same "keys with all their hits" "$(count 'hitcount: +20( |$)' $seek/hist)" 1512

same poll "$(hist-load poll $seek/hist)" 'unread idle new idle'
: >$seek/trigger
