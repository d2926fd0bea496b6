#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Property: no close undoes what another writer has set, and overlapping appends all arrive.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

seed=${SEED:-1}

model() {
	writers-model "$1" $((seed++)) "${@:2}" >/tmp/steps || fail "$(tail -n 25 /tmp/steps)"
	put reset 1
}

functions=(vfs_read vfs_write vfs_mkdir vfs_rmdir vfs_unlink vfs_link)
model set_ftrace_filter 600 at-close "${functions[@]}"
for file in set_ftrace_notrace set_graph_function set_graph_notrace stack_trace_filter; do
	[ ! -e $file ] || model $file 100 at-close "${functions[@]}"
done
model set_event_pid 600 at-write 1 2 3 40000 50000
for file in set_event_notrace_pid set_ftrace_pid set_ftrace_notrace_pid; do
	model $file 100 at-write 1 2 3 40000 50000
done

# A command that was armed meanwhile is not armed again, which would refill its count.
exec {fd}>set_ftrace_filter
add set_ftrace_filter check_kill_permission:stacktrace:2
pokes 1
exec {fd}>&-
has "the count" '^check_kill_permission:stacktrace:count=[01]$' set_ftrace_filter
add set_ftrace_filter '!check_kill_permission:stacktrace'

# Nor are the children lost that have joined another writer's pid, even without their parent.
put options/event-fork 1
put set_event_pid 1
exec {fd}>set_event_pid
orphan=$(add set_event_pid $BASHPID; sleep 600 >/dev/null {fd}>&- & echo $!)
exec {fd}>&-
has "a child of the other writer's pid" "^$orphan$" set_event_pid
lacks "the pid from before the open" '^1$' set_event_pid
kill "$orphan"
put reset 1

# What is written in one instance is nothing to another.
mkdir instances/other
put set_event_pid 1
exec {fd}>set_event_pid
add instances/other/set_event_pid 2
exec {fd}>&-
same "two instances" "$(<set_event_pid)/$(<instances/other/set_event_pid)" /2
rmdir instances/other

# A word that another writer has made stale does not take the rest of an append with it.
put set_ftrace_filter check_kill_permission:traceon
exec {fd}>>set_ftrace_filter
echo '!check_kill_permission:traceon vfs_read' >&"$fd" || fail "the append was refused"
add set_ftrace_filter '!check_kill_permission:traceon'
exec {fd}>&-
same "an append with a stale word" "$(<set_ftrace_filter)" vfs_read
