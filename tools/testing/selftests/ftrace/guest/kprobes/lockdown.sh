#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Lockdown forbids kprobes, even through a file that was opened before it.
# boot: APPEND=lsm=lockdown
# shellcheck source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

mountpoint -q /sys/kernel/security || mount -t securityfs none /sys/kernel/security 2>/dev/null
[ -e /sys/kernel/security/lockdown ] || skip "the kernel lacks CONFIG_SECURITY_LOCKDOWN_LSM"

exec 3>>kprobe_events
exec 4<kprobe_events 5<error_log
echo 'p:before vfs_read' >&3 || fail "refused before lockdown"
echo confidentiality >/sys/kernel/security/lockdown
echo 'p:after vfs_read' 2>/dev/null >&3 && fail "a kprobe was made under lockdown"
same "the list" "$(cat <&4)" "p:kprobes/before vfs_read"
[[ $(cat <&5) = *"lockdown forbids kprobes"* ]] || fail "the refusal is not explained"
echo '-:before' >&3
