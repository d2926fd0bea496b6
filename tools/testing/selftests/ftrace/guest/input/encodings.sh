#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# UTF-16 and CR-only line endings are refused with that reason, and change nothing.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# turned_away FILE WHAT CAUSE: of /tmp/text.
turned_away() {
	local before

	before=$(<"$1")
	: >error_log
	cat /tmp/text 2>/dev/null >>"$1" && fail "$1 took $2"
	[[ $(<error_log) = *"${1##*/}: error: "*"$3"* ]] || fail "$2 to $1: $(<error_log)"
	same "$1 after $2" "$(<"$1")" "$before"
}

# foreign FILE LINE
foreign() {
	local form

	[ -e "$1" ] || return 0
	for form in UTF-16 UTF-16LE UTF-16BE; do
		printf '%s\r\n' "$2" | iconv -t $form >/tmp/text
		turned_away "$1" $form UTF-16
	done
	printf "# it's mine\r%s\r" "$2" >/tmp/text
	turned_away "$1" CR 'carriage return'
}

foreign set_event_pid 123
foreign set_ftrace_filter vfs_read
foreign set_event sched:sched_switch
foreign kprobe_events 'p:new vfs_mkdir'
foreign trace_options sym-addr
foreign events/sched/sched_switch/trigger traceoff
foreign events/sched/sched_switch/filter 'next_pid == 1'
foreign buffer_size_kb 100
foreign tracing_on 0
foreign snapshot 1

for form in UTF-16LE UTF-16BE UTF-32; do
	printf 12 | iconv -t $form >/tmp/text
	turned_away buffer_percent "$form with no line end" UTF-16
done
printf '#\xe6\x97\xa5\xe6\x9c\xac\nvfs_read\n' | iconv -f UTF-8 -t UTF-16LE >/tmp/text
turned_away set_ftrace_filter "a comment in Japanese" UTF-16
same "a CR at the end of a write" "$(writes --append set_ftrace_filter $'# mine\r' $'vfs_read\r')" EINVAL

put set_ftrace_filter vfs_read
printf 'vfs_write\n' | iconv -t UTF-16 >/tmp/text
cat /tmp/text 2>/dev/null >set_ftrace_filter
same "the filter after UTF-16 through >" "$(<set_ftrace_filter)" vfs_read

# takes FILE BYTES SHOWN: what only looks like those.
takes() {
	printf %b "$2" >/tmp/text
	cat /tmp/text >"$1" || fail "$1 refused '$2'$(last_error)"
	same "$1 after '$2'" "$(<"$1")" "$3"
}
takes buffer_percent '7\0' 7
takes buffer_percent '8\0\0\0\0\0\0\0' 8
takes buffer_percent '9\x000\0\0\0x\ry\0' 9
takes set_event_pid '1\x0023\0' $'1\n23'
takes set_event_pid '4\r\r\n\r5\r' $'4\n5'
put events/sched/sched_switch/filter $'next_comm == "a\rb"'

put tracing_on 1
printf 'one\rtwo' >trace_marker || fail "a marker with a CR was refused"
has "a marker's text" 'tracing_mark_write: one\\rtwo$'
