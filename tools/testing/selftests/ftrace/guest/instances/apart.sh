#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Instances share no tracer, filter, event, option, clock or ring buffer.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

mkdir instances/{a,b} || fail "cannot make instances"
kill=events/syscalls/sys_enter_kill
put $kill/enable 1
put instances/a/$kill/enable 1
put instances/a/$kill/filter 'sig == 18'
put instances/a/trace_clock counter
put instances/a/buffer_size_kb 16
put instances/b/set_ftrace_filter check_kill_permission
put instances/b/current_tracer function
put instances/b/options/print-parent 0

pokes 4; kill -CONT $$; put instances/b/trace_marker only-b
tally() { echo "$(count sys_kill "$1") $(count 'check_kill_permission$' "$1") $(count only-b "$1")"; }
same "the top level" "$(tally trace)" "5 0 0"
same "a" "$(tally instances/a/trace)" "1 0 0"
same "b" "$(tally instances/b/trace)" "0 5 1"
same "settings above" "$(cat current_tracer options/print-parent $kill/filter | xargs)" "nop 1 none"
has "the clock above" '\[local\]' trace_clock

echo bad 2>/dev/null >instances/a/current_tracer
same "whose error it is" "$(count bad instances/a/error_log) $(count bad error_log)" "2 0"

exec {open}<instances/a/$kill/enable
rmdir instances/a 2>/dev/null && fail "an instance in use was removed"
has "why not" "instance 'a' is in use" error_log
exec {open}<&-
put instances/a/$kill/trigger 'enable_event:sched:sched_switch:1 if sig == 9'
put instances/a/set_ftrace_filter vfs_mkdir:snapshot
put instances/b/options/trace_printk_dest 1
rmdir instances/{a,b} || fail "cannot remove instances that are tracing"
same "what is left" "$(hooked)$(cat options/trace_printk_dest $kill/enable | xargs)" "1 1"
pokes 1
same "the top level goes on" "$(count sys_kill)" 6
