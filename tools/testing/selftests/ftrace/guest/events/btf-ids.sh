#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# btf_ids names the types of an event's arguments and of its record.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs DEBUG_INFO_BTF BPF_EVENTS

id_of() { sed -n "s/^$2: //p" "events/$1/btf_ids"; }

same "the kernel's object" "$(id_of sched/sched_wakeup btf_obj_id)" 1
same "a record" "$(btf-name "$(id_of sched/sched_wakeup tp_btf_id)")" trace_event_raw_sched_wakeup_template
same "a prototype" "$(btf-name "$(id_of sched/sched_wakeup raw_btf_id)")" '(__data, p)'
same "a system call's record" "$(btf-name "$(id_of syscalls/sys_exit_read tp_btf_id)")" syscall_trace_exit
same "a system call's prototype" "$(id_of syscalls/sys_exit_read raw_btf_id)" 0
add dynamic_events 'p:made/x vfs_mkdir'
same "events without types" "$(find events/{made,ftrace} -name btf_ids)" ''
