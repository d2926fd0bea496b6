#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Under lockdown only event descriptions can be opened, and an open file cannot add probes.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/access/common.bash
. "${0%/*}/common.bash"

level=/sys/kernel/security/lockdown
[ -e $level ] || mount -t securityfs securityfs ${level%/*} 2>/dev/null
[ -e $level ] || skip "no CONFIG_SECURITYFS, through which to raise lockdown"

mkdir instances/early
files >/tmp/files
exec {events}>>dynamic_events {log}<error_log

echo integrity >$level || fail "cannot raise lockdown"
same "what opens under integrity" "$(opens '<' </tmp/files)" "$(</tmp/files)"

echo confidentiality >$level || fail "cannot raise lockdown"
descriptions=$(grep -E '/(format|id)$' /tmp/files)
same "what opens to read" "$(opens '<' </tmp/files)" "$descriptions"
same "what opens to write" "$(opens '>>' </tmp/files)" "$descriptions"
mkdir instances/late 2>/dev/null && fail "an instance was made"

probes=('p:k vfs_mkdir')
[ "$HOSTTYPE" != x86_64 ] || probes+=('f:f vfs_mkdir' 't:t sched_switch')
for probe in "${probes[@]}"; do
	echo "$probe" 2>/dev/null 1>&"$events" && fail "'$probe' was made"
done
same "their reasons" "$(grep -c 'error: lockdown forbids' <&"$log")" ${#probes[@]}
