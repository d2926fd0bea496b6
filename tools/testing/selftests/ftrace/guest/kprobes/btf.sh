#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Parameters, results and members by their names and types in BTF.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

grep -qF '<argname>' README || skip "the kernel lacks CONFIG_PROBE_EVENTS_BTF_ARGS"

put kprobe_events 'p:x vfs_write $arg*'
same '$arg*' "$(<kprobe_events)" 'p:kprobes/x vfs_write file=file buf=buf count=count pos=pos'
put kprobe_events 'p:x vfs_write $arg3 name=file->f_path.dentry->d_name.name:string buf:ustring'
add kprobe_events 'r:y vfs_write count $retval'
add kprobe_events 'p:z do_exit code'
add kprobe_events 'p:w wake_up_new_task comm=p->comm:string bit=p->in_execve nice=p->static_prio'
put events/kprobes/enable 1
echo -n 'eleven long' >/tmp/named
(exit 3)
put events/kprobes/enable 0
has "members" ' x: .* count=11 name="named" buf="eleven long'
has "at the return" ' y: .* count=11 arg2=11$'
has "a signed parameter" ' z: .* code=768$'
has "an array and a bitfield" ' w: .* comm="'"$comm"'" bit=0 nice=120$'
: >kprobe_events

faulty ENOENT 'p vfs_write ^size' "'size'"
faulty ENOENT 'p vfs_write ^$arg5' "only 4"
faulty ENOENT 'p vfs_write file->^f_none' "'file' has no member 'f_none'"
faulty ENOENT 'r kfree ^$retval' "returns nothing"
faulty EINVAL 'p vfs_write count->^x' "not a pointer"
faulty EINVAL 'p vfs_write ^file:string' "neither an array of char"
faulty EINVAL 'p vfs_write file^-f_op' "'->'"

load probe_target
if [ -e /sys/kernel/btf/probe_target ]; then
	fetches 'minus fifth a=sample->low b=sample->high c=sample->point.x d=sample->next->label:string' \
		'minus=-100 fifth=5 a=5 b=99 c=-7 d="second"'
	fetches 'a=sample->small:s16[2] b=sample->words:string[2] c=+1(text):char' \
		"a={1,-2} b={\"one\\x0aline\",(fault)} c='e'"
	: >kprobe_events
fi
unload probe_target
