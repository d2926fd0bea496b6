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
read -r roomy_hits roomy_keys roomy_dropped hits keys dropped < <(totals $seek)
same "the table with room" "$roomy_hits $roomy_keys $roomy_dropped" '20000 1000 0'
same "the one that filled up" "$((hits + dropped)) $keys" '20000 512'
# Each thread may be stopped with one of the last entries in hand. The key that gets
# that entry in the end has had the hits of the meantime dropped.
within "its hits" "$hits" $((10240 - 4 * 19)) 10240
within "keys with all their hits" "$(count 'hitcount: +20( |$)' $seek/hist)" $((1512 - 4)) 1512

# With two tables a call makes two hits, and the poll may wake between them.
add $seek/trigger '!hist:keys=offset,common_comm:vals=fd:size=512 if whence == 77'
same poll "$(hist-load poll $seek/hist)" 'unread idle new idle'
: >$seek/trigger
