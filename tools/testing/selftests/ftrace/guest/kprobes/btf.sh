#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Parameters, results and members by their names and types in BTF.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

grep -qF '<argname>' README || skip "the kernel lacks CONFIG_PROBE_EVENTS_BTF_ARGS"

put kprobe_events 'p:x vfs_write $arg*'
same '$arg*' "$(<kprobe_events)" 'p:kprobes/x vfs_write file=file buf=buf count=count pos=pos'
put kprobe_events 'p:x vfs_write $arg3 name=file->f_path.dentry->d_name.name:string len=file->f_path.dentry->d_name.len buf:ustring'
add kprobe_events 'r:y vfs_write count $retval'
add kprobe_events 'p:z do_exit code'
add kprobe_events 'p:w wake_up_new_task comm=p->comm:string bit=p->in_execve nice=p->static_prio'
add kprobe_events 'p:v __set_task_comm buf:string first=+0(buf):char bit=tsk->in_execve next=tsk->in_iowait'
put events/kprobes/enable 1
/bin/true
echo -n 'eleven long' >/tmp/named
(exit 3)
put events/kprobes/enable 0
has "members" ' x: .* count=11 name="named" len=5 buf="eleven long'
has "at the return" ' y: .* count=11 arg2=11$'
has "a signed parameter" ' z: .* code=768$'
has "an array and a bitfield" ' w: .* comm="'"$comm"'" bit=0 nice=120$'
has "a bit that is set, and its neighbour" " v: .* buf=\"true\" first='t' bit=1 next=0\$"
: >kprobe_events

faulty ENOENT 'p vfs_write ^size' "'size'"
faulty ENOENT 'p vfs_write ^$arg5' "only 4"
faulty EINVAL 'p vfs_write $arg3:^u7' "'u7'"
faulty ENOENT 'p vfs_write file->^f_none' "'file' has no member 'f_none'"
faulty ENOENT 'r kfree ^$retval' "returns nothing"
faulty EINVAL 'p vfs_write count->^x' "not a pointer"
faulty EINVAL 'p vfs_write ^file:string' "neither an array of char"
faulty EINVAL 'p vfs_write file^-f_op' "'->'"
