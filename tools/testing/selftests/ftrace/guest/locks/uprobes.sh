#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A hung filesystem or process blocks only the task that needs it for a uprobe.
# shellcheck source=tools/testing/selftests/ftrace/guest/locks/common.bash
. "${0%/*}/common.bash"

[ -e uprobe_events ] || skip "the kernel lacks CONFIG_UPROBE_EVENTS"
file=$PROGRAMS/probed
read -r greet _ < <(probed offsets)
text=%si
[ "$HOSTTYPE" = x86_64 ] || text=%x1

for list in uprobe_events dynamic_events; do
	shut
	writes --append $list "p:u/far $stall/mount/program:0x10"$'\n' >/tmp/answer &
	others_go_on "a lookup for $list"
	wait $!
	same "its answer" "$(</tmp/answer)" EHOSTDOWN
done

shut
follow $$ uprobe $stall/mount/program 16 2>/dev/null </dev/null &
others_go_on "a lookup for perf"
wait $! && fail "perf has a probe in a file that cannot be reached"

# with_locked_program WHAT FUNCTION COMMAND...: the command waits in the host for a process's memory.
mkfifo "$fifos/start"
exec {start}<>"$fifos/start"
with_locked_program() {
	local changer

	shut
	{ read -r -u "$start" && "${@:3}"; } &
	changer=$!
	probed map $stall/lock 2>/dev/null &
	hangs
	echo >&"$start"
	waits_in $changer "$2"
	others_go_on "$1"
	wait $changer || fail "$1 failed"
	wait $!
}

put uprobe_events "p:u/in $file:$greet text=+0($text):string"
with_locked_program enabling uprobe_register put events/u/in/enable 1
same "once it is enabled" "$(probed greet 1)" "breakpoint=1 semaphore=0"
with_locked_program disabling uprobe_unregister put events/u/in/enable 0
same "once it is disabled" "$(probed greet 1)" "breakpoint=0 semaphore=0"
by_perf() { exec follow $$ uprobe "$file" "$greet" </dev/null >/dev/null; }
with_locked_program "perf's own probe" uprobe_register by_perf

# The hit outlasts the removal of its event, and the reset that frees it. Neither waits for the hit.
put events/u/in/enable 1
shut
probed map $stall/page &
program=$!
hangs
put events/u/in/enable 0
put reset 1
same "the events meanwhile" "$(<uprobe_events)" ''
others_go_on "a hit that pages in its argument"
wait $program || fail "the program failed"
lacks "the late hit" ' in: |Unknown'
unload stall
