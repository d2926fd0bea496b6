#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# snapshot, enable_event and disable_event work as function commands.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_ftrace_filter $'vfs_mkdir:enable_event:syscalls:sys_enter_kill\nvfs_rmdir:disable_event:syscalls:sys_enter_kill'
add set_ftrace_filter vfs_mknod:snapshot:1
pokes 1; mkdir /tmp/on; pokes 2; mkfifo /tmp/on/{1,2}; pokes 3; rm -r /tmp/on; pokes 4
same "before and after the snapshot" "$(count sys_kill snapshot) $(count sys_kill)" "2 3"
refused set_ftrace_filter vfs_read:enable_event:sched:nonesuch EINVAL nonesuch
for command in vfs_mkdir:enable_event:syscalls:sys_enter_kill vfs_rmdir:disable_event:syscalls:sys_enter_kill vfs_mknod:snapshot; do
	add set_ftrace_filter "!$command"
done
same "the event, released" "$(<events/syscalls/sys_enter_kill/enable)" 0
put snapshot 0
