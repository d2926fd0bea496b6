#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Calls stay whole across sleep, fork, exit and a change of tracer, and stacks stay readable.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

stack_of() { sed -nE 's/^\[<0>\] ([^+]+)\+.*/\1/p' "/proc/$1/stack" | xargs; }
sleeper() { call slow 100000 & eventually "the task sleeps" asleep $!; }

sleeper
plain=$(stack_of $!)
kill $!
wait

put set_ftrace_filter 'calls_* schedule* msleep* vfs_write kernel_clone do_exit'
put current_tracer function_graph
mkdir instances/second
put instances/second/set_ftrace_filter "$(cut -d ' ' -f 1 set_ftrace_filter)"
put instances/second/current_tracer function_graph
sleeper
same "the stack under two users" "$(stack_of $!)" "$plain"
rmdir instances/second

# The new tracer takes the old one's place among the users, and none of its calls.
put set_graph_function calls_slow
mkdir instances/keeper
put instances/keeper/set_ftrace_filter calls_spin
put instances/keeper/current_tracer function_graph
put current_tracer function_duration
same "the stack after its user has gone" "$(stack_of $!)" "$plain"
kill $!
wait
lacks "calls that began under another tracer" calls_
rmdir instances/keeper

put current_tracer function_graph
sleeper
put current_tracer nop
same "the stack after the last user has gone" "$(stack_of $!)" "$plain"
kill $!
wait $!
same "the sleeper's end" $? 143

put set_graph_function ''
put set_ftrace_filter 'calls_nap calls_tree kernel_clone do_exit'
put current_tracer function_graph
put options/funcgraph-proc 1
fresh
call slow 100000 &
child=$!
eventually "the task sleeps" asleep $child
call tree 1
kill $child
wait
put tracing_on 0
grep -aE -- "-$child +\|" trace >/tmp/child
# The parent shares the CPU, and its fork splits whichever call of the child it preempts.
same "a child starts at depth 0" "$(shape /tmp/child | sed 's,() { } /\* calls_tree \*/,();,g')" \
	"calls_tree(); calls_tree(); calls_nap() { } /* calls_nap */ calls_tree(); calls_tree(); do_exit() {"
same "a task switch" "$(grep -a -m1 -B1 -A2 -E -- "=> +[^ ]+-$child " trace | sed '2s/ 0) .*=>.*/switch/')" \
	" ------------------------------------------
switch
 ------------------------------------------"
