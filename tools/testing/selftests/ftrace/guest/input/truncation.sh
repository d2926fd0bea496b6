#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A list that traces nothing when empty is cleared when > opens it, and not again at close.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

listed() { grep -v '^#' "$1"; }

# empties FILE OLD NEW: the last two are written as the file shows them.
empties() {
	local fd

	[ -e "$1" ] || return 0
	put "$1" "$2"
	same "$1 at first" "$(listed "$1")" "$2"
	exec {fd}>"$1"
	same "$1 once it is open" "$(listed "$1")" ""
	add "$1" "$3"
	exec {fd}>&-
	same "$1 after the close" "$(listed "$1")" "$3"

	# pm-graph learns that a probe is bad by finding the list empty.
	same "a typo in $1" "$(writes --truncate "$1" $'no such thing\n')" EINVAL
	same "$1 after the typo" "$(listed "$1")" ""
}

empties set_event sched:sched_waking sched:sched_process_exec
for file in kprobe_events dynamic_events; do
	[ ! -e kprobe_events ] || empties $file 'p:kprobes/old vfs_rmdir' 'p:kprobes/new vfs_mkdir'
done
empties synthetic_events $'old\tu8 a' $'new\tu8 b'
if [ -e uprobe_events ]; then
	read -r greet _ < <(probed offsets)
	place=$(printf '%s:0x%016x' "$PROGRAMS/probed" "$greet")
	empties uprobe_events "p:uprobes/old $place" "p:uprobes/new $place"
fi
if [ -e events/sched/sched_waking/hist ]; then
	rest='vals=hitcount:sort=hitcount:size=2048 [active]'
	empties events/sched/sched_waking/trigger "hist:keys=pid:$rest" "hist:keys=prio:$rest"
fi

exec {fd}>trace_options
put options/sym-addr 1
exec {fd}>&-
same "an option that was set meanwhile" "$(<options/sym-addr)" 1
