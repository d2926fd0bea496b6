#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# $current, casts, per-CPU data, long chains of members, and an event's fields without a $.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

needs PROBE_EVENTS_BTF_ARGS

mkdir -p /tmp/first/second/third
top='file->f_path.dentry->d_parent->d_parent->d_parent->d_name.name:string'
put kprobe_events "p:long vfs_write count top=$top"
add kprobe_events 'p:task vfs_write pid=$current->pid comm=(task_struct)$current->comm:string'
add kprobe_events 'p:cast vfs_write name=(dentry)((file)$arg1->f_path.dentry)->d_name.name:string'
add kprobe_events 'p:container vfs_write pid=(task_struct,tasks)($current->tasks.next->prev)->pid'
add kprobe_events 'p:cpu vfs_write cpu=(rq)this_cpu_ptr(@runqueues)->cpu own=this_cpu_read(@sd_llc_size):s32'
add dynamic_events 'e:bare signal.signal_generate sig=sig:s32 pid:s32'
pin 1
put events/kprobes/enable 1
put events/eprobes/enable 1
echo -n 'eleven long' >/tmp/first/second/third/named
kill -CONT $$
put events/kprobes/enable 0
put events/eprobes/enable 0
has "a long chain" ' long: .* count=11 top="first"$'
has "the current task" "$mine task: .* pid=$$ comm=\"$comm\"\$"
has "nested casts" ' cast: .* name="named"$'
has "a container" "$mine container: .* pid=$$\$"
has "per-CPU data" "$mine cpu: .* cpu=1 own=[12]\$"
has "bare fields" "$mine bare: .* sig=18 pid=$$\$"
: >dynamic_events

faulty EINVAL 'p vfs_write x=(file)file^' "needs '->'"
faulty ENOENT 'p vfs_write x=(^fill)file->f_mode' "no structure or union 'fill'"
faulty ENOENT 'p vfs_write x=(file,^f_none)file->f_mode' "no member 'f_none'"
faulty EINVAL 'p vfs_write x=(task_struct,^in_execve)file->pid' "bitfield"
faulty EINVAL 'p vfs_write x=this_cpu_ptr(file^' "lacks its ')'"
faulty EINVAL "p vfs_write x=^file$(printf -- '->f_mode%.0s' {1..32})" "longer than 255"
