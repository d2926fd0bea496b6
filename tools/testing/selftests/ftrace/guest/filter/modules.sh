#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Function filters can name a module before it is loaded, and follow its loading and unloading.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

work() { put /sys/module/visitor/parameters/work 1; }

put set_ftrace_filter 'visitor_w*:mod:visitor visitor_arrive:mod:visitor :mod:absent'
same "waiting" "$(xargs <set_ftrace_filter)" \
	'visitor_w*:mod:visitor visitor_arrive:mod:visitor :mod:absent'
add set_ftrace_filter '!:mod:absent'
put current_tracer function
same "traced while waiting" "$(hooked)" ""

load visitor
work
same "resolved, less the init text" "$(<set_ftrace_filter)" 'visitor_work [visitor]'
same "calls of the init function, by name" "$(count ': visitor_arrive <-do_one_initcall')" 1
same "calls from it" "$(count ': visitor_work <-visitor_arrive')" 1
same "all records" "$(records | wc -l)" 3
lacks "freed init text" '^visitor_arrive' available_filter_functions
refused set_ftrace_filter 'vfs_read:mod:visitor' EINVAL vfs_read

put set_ftrace_filter ':mod:visit*'
add set_ftrace_filter 'visitor_set [visitor]:traceon:2'
saved=$(<set_ftrace_filter)
put set_ftrace_filter '!visitor_set:traceon vfs_read'
put set_ftrace_filter "$saved"
same "written back" "$(<set_ftrace_filter)" "$saved"
put set_ftrace_notrace 'vis*_work:mod:!other'
same "outside one module" "$(<set_ftrace_notrace)" 'visitor_work [visitor]'

# Losing all its functions must not turn a filter into "everything".
unload visitor
same "filter after unloading" "$(<set_ftrace_filter)" ""
same "traced after unloading" "$(hooked)" ""
lacks "names after unloading" '\[visitor\]' /proc/kallsyms
load visitor
same "a listing that was written back, after loading again" "$(hooked)" ""
unload visitor

# A blank filter takes in new modules, also one that fails to load.
put set_ftrace_notrace '*'
put set_ftrace_filter ''
fresh
modprobe -d "$MODULES" visitor refuse=1 2>/dev/null && fail "the module was to refuse"
same "records of a failed load" "$(records | wc -l)" 2
same "traced after it" "$(hooked)" ""
