#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An event whose strings do not fit in a sub-buffer is recorded, with the longest truncated.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
(($(<buffer_subbuf_size_kb) == 4)) || skip "a sub-buffer is larger than these strings"
printf -v path '/%04090d' 7
visit() { { : <"$path"; } 2>/dev/null; }

# lengths EVENT [FILE]: of each long string in its line. One that is cut has a '+'.
lengths() {
	grep -aE " $1: .*/0000" "${2:-trace}" | grep -aoE '/0+(7|\.\.\.)' |
		awk '{ print length($0) (/\.$/ ? "+" : "") }' | xargs
}

at='do_sys_openat2' one='+0($arg2):ustring' caller='$stack0'
[ "$HOSTTYPE" != aarch64 ] || caller=%lr
add dynamic_events "p:long/one $at a=$one who=\$comm n=\\42:u8"
add dynamic_events "p:long/five $at a=$one b=$one c=$one d=$one e=$one who=\$comm where=$caller:symstr"
add dynamic_events "r:long/back $at a=$one"
add dynamic_events 'e:long/event syscalls.sys_enter_openat a=$filename:ustring'
[ -e /sys/kernel/btf/vmlinux ] && grep -q 'f\[:' README && add dynamic_events "f:long/entry $at a=$one"
put events/long/enable 1
visit
for event in events/long/*/; do
	event=$(basename "$event")
	[[ $event = five || $(lengths "$event") = 40[0-6]?+ ]] || fail "$event has $(lengths "$event")"
done
has "what follows a string that is cut" ' one: .*0\.\.\." who="bash" n=42$'
[[ $(lengths five) =~ ^(([0-9]{2,4})\+ ?){5}$ ]] || fail "five strings have $(lengths five)"
has "what follows too many" ' five: .*\.\.\." who="bash" where="[a-z_0-9]+\+0x[0-9a-f]+/0x[0-9a-f]+"$'
put events/long/enable 0

# Only the copy in a small sub-buffer is cut.
mkdir instances/roomy
put instances/roomy/buffer_subbuf_size_kb 8
put events/long/one/filter 'a ~ "/0*7"'
put events/long/one/enable 1
put instances/roomy/events/long/one/enable 1
: >trace
visit
[[ $(lengths one) = 40??+ ]] || fail "through a filter on its end, a string has $(lengths one)"
same "in a larger sub-buffer" "$(lengths one instances/roomy/trace)" 4091
put events/long/one/enable 0
rmdir instances/roomy

printf -v slashes '%4080s' ''
put set_event sched_process_exec
"${slashes// //}bin/true"
has "a tracepoint" 'sched_process_exec: filename=/+\.\.\. pid=[0-9]+ old_pid=[0-9]+$'

# Numbers stay whole, and the strings get what is left.
if [ -e uprobe_events ]; then
	read -r greet _ < <(probed offsets)
	numbers=$(printf ' +0($stack):u8[64]%.0s' {1..44}) texts=
	for _ in {1..30}; do
		texts+=' \"/00000000000000000000000000000000000000000000000007"'
	done
	add uprobe_events "p:long/user $PROGRAMS/probed:$greet$texts$numbers"
	put set_event long:user
	probed greet 1 >/dev/null
	[[ $(lengths user) =~ ^(3[0-9]\+ ?){30}$ ]] || fail "a uprobe has $(lengths user)"
fi

if [ -e synthetic_events ]; then
	add synthetic_events "wide $(printf 'char s%d[]; ' {1..20}) u32 pid"
	put events/long/one/trigger "hist:keys=common_pid:onmatch(long.one).wide($(printf 'a,%.0s' {1..20})common_pid)"
	put set_event synthetic:wide
	visit
	[[ $(lengths wide) =~ ^(1[89][0-9]\+ ?){20}$ ]] || fail "a synthetic event has $(lengths wide)"
	has "its number" " wide: .*\.\.\. pid=$$\$"
	: >events/long/one/trigger
fi
same "dropped" "$(awk '/^dropped/ { sum += $3 } END { print sum }' per_cpu/*/stats)" 0
lacks "misses" hits-missed
