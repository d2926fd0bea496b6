#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A ":mod:" word in a list of functions holds for every load, and never selects more than it did.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

work() { put /sys/module/visitor/parameters/work 1; }
calls() { records "$1" | sed -nE 's/.*(: |  )visitor_([a-z]+).*/\2/p' | xargs; }
number_of_work() { grep -n '^visitor_work ' available_filter_functions | cut -d : -f 1; }
listed() { grep -v '^#' "$1" | paste -sd ' '; }

# visits WHAT CALLS [TRACE]: each of two loads traces these functions, less their "visitor_".
visits() {
	for turn in first second; do
		: >"${3:-trace}"
		load visitor
		work
		unload visitor
		same "$1, $turn load" "$(calls "${3:-trace}")" "$2"
	done
}

put set_ftrace_filter :mod:visitor
put current_tracer function
visits "written before the load" "arrive work set work"
same "hooked meanwhile" "$(hooked)" ""

load visitor
put set_ftrace_filter 'visitor_[sw]*:mod:visitor'
unload visitor
visits "written while it was loaded" "work set work"

# Each way of removing a function lasts.
for word in '!visitor_work' '!*work' '!visitor_work:mod:visitor' '!visitor_work [visitor]' '!*work:mod:vis*' number; do
	load visitor
	[ "$word" != number ] || word=!$(number_of_work)
	put set_ftrace_filter :mod:visitor
	add set_ftrace_filter "$word"
	unload visitor
	visits "after $word" "arrive set"
done
add set_ftrace_filter visitor_work:mod:visitor
visits "added again" "arrive work set work"

put set_ftrace_filter ':mod:visitor !*e:mod:visitor'
same "an exception that waits" "$(listed set_ftrace_filter)" ':mod:visitor !*e:mod:visitor'
put set_ftrace_filter "$(<set_ftrace_filter)"
visits "an exception from the start" "work set work"
refused set_ftrace_filter '!visitor_set:mod:successor' EINVAL successor

add set_ftrace_filter 'vfs_mknod !:mod:visitor'
visits "the word removed" ""
put set_ftrace_filter ':mod:visitor'
put set_ftrace_filter vfs_mknod
visits "the list replaced" ""

# While the module is away, the filter does not become "all functions".
put set_ftrace_filter 'vfs_mknod visitor_set:mod:visitor'
visits "beside another function" "set"
add set_ftrace_filter '!vfs_mknod'
same "hooked without the other function" "$(hooked)" ""

# Nor does it through an exception, while its word has matched no function.
put set_ftrace_filter 'nothing_*:mod:vis*'
load visitor
add set_ftrace_filter '!nothing_much:mod:vista'
same "hooked after an exception that removed nothing" "$(hooked | head -n 3)" ""
unload visitor

put set_ftrace_filter :mod:vis*
put set_ftrace_notrace visitor_work:mod:visitor
visits "set_ftrace_notrace" "arrive set"
same "its word, after the unload" "$(listed set_ftrace_notrace)" visitor_work:mod:visitor
for word in visitor_work '*or_work' 'visitor_work [visitor]' number; do
	load visitor
	[ "$word" != number ] || word=$(number_of_work)
	put set_ftrace_notrace "$word"
	unload visitor
	visits "$word in set_ftrace_notrace" "arrive set"
done
put reset 1
same "after a reset" "$(listed set_ftrace_notrace)" ''
put set_ftrace_notrace '*'
put current_tracer function
visits "after a reset" "arrive work set work"
put reset 1

mkdir instances/other
put instances/other/set_ftrace_filter :mod:visitor
put instances/other/set_ftrace_notrace '*e:mod:visitor'
put instances/other/current_tracer function
visits "an instance" "work set work" instances/other/trace
rmdir instances/other

put set_ftrace_filter :mod:visitor
put set_graph_function 'visitor_set:mod:visitor visitor_arrive:mod:visitor'
put current_tracer function_graph
visits "set_graph_function" "arrive work set work"
put set_graph_notrace visitor_arrive:mod:visitor
visits "set_graph_notrace" "set work"
load visitor
add set_graph_notrace visitor_work
unload visitor
visits "a plain word in set_graph_notrace" "set"
put reset 1

# A command's count starts again at each load.
stacks() {
	: >trace
	load visitor
	work && work && work
	unload visitor
	sed -n '/<stack trace>/ { n; s/.*visitor_\([a-z]*\).*/\1/p }' trace | xargs
}

put set_ftrace_filter 'visitor_[sw]*:mod:visitor:stacktrace:2'
for turn in first second third; do
	same "a command that waits" "$(listed set_ftrace_filter)" 'visitor_[sw]*:mod:visitor:stacktrace:count=2'
	same "its runs, $turn load" "$(stacks)" "work set work set"
done
add set_ftrace_filter visitor_set:mod:visitor:stacktrace:1
same "another count for one function" "$(stacks)" "work set work"
load visitor
add set_ftrace_filter '!visitor_work:stacktrace'
unload visitor
same "without one function" "$(stacks)" "set"
add set_ftrace_filter '!:mod:visitor:stacktrace'
same "removed" "$(listed set_ftrace_filter)$(stacks)" ''
refused set_ftrace_filter '!:mod:visitor:stacktrace' ENODEV "no 'stacktrace' command"
add set_ftrace_filter :mod:visitor:stacktrace
put reset 1
same "a command after a reset" "$(listed set_ftrace_filter)$(stacks)" ''

if configured FPROBE_EVENTS; then
	put dynamic_events 'f:t/x visitor_work:mod:visitor'
	put events/t/x/enable 1
	for turn in 1 2; do
		load visitor
		unload visitor
		same "hits of an fprobe" "$(count ' x: ')" $turn
	done
	put reset 1
fi

printf ':mod:m%d\n' {1..8192} >/tmp/words
cat /tmp/words >set_ftrace_notrace || fail "8,192 words were refused"
: >error_log
same "one more" "$(writes --append set_ftrace_notrace :mod:more$'\n')" ENOSPC
has "its reason" "a list keeps 8192" error_log
: >set_ftrace_notrace
