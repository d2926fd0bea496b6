#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A line break in a string is escaped only if text follows it, since tools parse the last word.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put trace_options nocontext-info

# shown WHAT WANTED: the trace, from its first ": " on and with its last newlines. Then it is emptied.
shown() {
	local text

	text=$(records; echo .)
	same "$1" "${text#*: }" "$2."
	: >trace
}

for ending in $'\n' $'\r\n' $'\n\n'; do
	writes --append trace_marker $'1\n2\r3'"$ending" >/dev/null
	shown "a marker's ending" '1\n2\r3'"$ending"
done
writes --append trace_marker $'1\e\n' >/dev/null
shown "ESC, which would act on the next line" $'1\\e\n'

[ -e events/printk/console/inject ] || skip "the kernel lacks CONFIG_TRACE_EVENT_INJECT"
inject() { same "injecting $2" "$(writes --append "events/$1/inject" "$2")" ok; }

inject printk/console $'msg="1\n731\n"'
shown "the end of an event" $'1\\n731\n\n'
inject sched/sched_process_exec $'filename="731\n"'
shown "the middle of an event" $'filename=731\\n pid=0 old_pid=0\n'

add dynamic_events 's:pair char a[]; char b[]'
for option in nofields fields; do
	put trace_options $option
	inject synthetic/pair $'a="1\n" b="2\n"'
	shown "two strings under $option" $'a=1\\n b=2\n\n'
done
