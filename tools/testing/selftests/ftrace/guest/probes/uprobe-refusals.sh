#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A write that needs a uprobe which cannot be set is refused, and leaves nothing behind.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e uprobe_events ] || skip "the kernel lacks CONFIG_UPROBE_EVENTS"
file=$PROGRAMS/probed
read -r greet descend _ < <(probed offsets)

# A bad line for an event that is on takes the rest of its write with it.
put uprobe_events "p:u/e $file:$greet"
put events/u/e/enable 1
put events/u/e/trigger hist:keys=common_pid
before=$(<uprobe_events)
for list in uprobe_events dynamic_events; do
	: >error_log
	lines="p:u/other $file:$descend"$'\n'"p:u/e $file:0x10000000"$'\n'"-:u/e $file:$greet"$'\n'
	same "a bad probe for a good one" "$(writes --append $list "$lines")" EINVAL
	has "its reason" "past the end of the file" error_log
	same "the probes then" "$(<uprobe_events)" "$before"
done
probed greet 3 >/dev/null
same "the good one's records" "$(count ' e: ')" 3
has "its histogram" 'Hits: 3$' events/u/e/hist
writes --append uprobe_events "p:u/e $file:$descend"$'\n'"-:u/e $file:$greet"$'\n' >/dev/null
same "the probes after a good one has replaced it" "$(count . uprobe_events)" 1
probed descend 4
same "the records of both" "$(count ' e: ')" 7
put reset 1

# Nothing stays aimed at an event that cannot be set.
put uprobe_events "p:u/far $file:0x10000000"
is_free() {
	same "$1: the switch" "$(<events/u/far/enable)" 0
	same "$1: enabling it" "$(writes --append events/u/far/enable 1)" EINVAL
}
for action in enable_event disable_event enable_hist; do
	refused events/task/task_rename/trigger $action:u:far EINVAL "past the end of the file"
	is_free "after $action"
done
for end in $'\n' ''; do
	writes --append set_ftrace_filter "vfs_mkdir:enable_event:u:far$end" >/dev/null
	lacks "the commands" enable_event set_ftrace_filter
	is_free "after a command"
done
refused set_ftrace_filter vfs_mkdir:enable_event:u:far EINVAL "past the end of the file"

# After a refusal the close binds the command anew, and by then the file has shrunk.
cp "$file" /tmp/shrinks
put uprobe_events "p:u/far /tmp/shrinks:$greet"
exec {filter}>>set_ftrace_filter
echo vfs_mkdir:enable_event:u:far >&$filter || fail "a good command was refused"
echo no_such_function 2>/dev/null 1>&$filter && fail "a bad word was accepted"
: >/tmp/shrinks
exec {filter}>&-
lacks "the commands after the close" enable_event set_ftrace_filter
is_free "after the close"

# The file can be unmounted as soon as its probe is gone.
dir=$(mktemp -d)
mount -t tmpfs none "$dir" || fail "cannot mount a tmpfs"
cp "$file" "$dir"
put uprobe_events "p:u/e $dir/probed:$greet"
put events/u/e/enable 1
put events/u/e/enable 0
: >uprobe_events
umount "$dir" || fail "the probe still holds its file"

# perf has the probe in this shell alone, so the host first sees the instruction at the enabling.
trap_instruction='\xcc'
[ "$HOSTTYPE" = x86_64 ] || trap_instruction='\x00\x00\x20\xd4'
cp "$(type -P sleep)" /tmp/sleep
printf %b "$trap_instruction" | dd of=/tmp/sleep bs=1 seek=12 conv=notrunc status=none
/tmp/sleep 100 &
sleeper=$!
eventually "the program has started" grep -q /tmp/sleep /proc/$sleeper/maps
put uprobe_events "p:u/trap /tmp/sleep:12"
coproc follow $$ events/u/trap/id
read -r -u "${COPROC[0]}" || fail "perf cannot follow the event"
for change in enable=1 trigger=traceon; do
	: >error_log
	echo "${change#*=}" 2>/dev/null >"events/u/trap/${change%=*}" && fail "$change was accepted"
	has "its reason" "no instruction here" error_log
	same "the switch after $change" "$(<events/u/trap/enable)" 0
done
kill $sleeper "$COPROC_PID"
wait
: >uprobe_events
