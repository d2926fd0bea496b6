#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ftrace_ops of a perf event on ftrace:function is unregistered in a deferred step,
# which finishes before the event's owner has exited.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e set_ftrace_filter ] || skip "the kernel lacks CONFIG_FUNCTION_TRACER"
[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
put kprobe_events 'p:perf/stop free_percpu'
put events/perf/stop/trigger stacktrace
hooked=$(hooked | count . -)

coproc follow $$ events/ftrace/function/id
read -r -u "${COPROC[0]}" || fail "perf cannot count functions"
has "the traced functions" '^vfs_mkdir ' enabled_functions
kill -KILL "$COPROC_PID"
wait
same "the traced functions afterwards" "$(hooked | count . -)" "$hooked"
# On arm64 the stack at a function's start lacks its caller.
[ "$HOSTTYPE" = x86_64 ] && top=event_perf_func_stop || top=free_percpu
grep -A3 "=> $top" trace >/tmp/callers
has "who unregistered the ftrace_ops" '=> (run_task_steps|run_queue|run_first_step)' /tmp/callers
(exec follow $BASHPID events/ftrace/function/id </dev/null >/tmp/counted)
has "the calls that the next one counts" '^[1-9][0-9]*$' /tmp/counted
put reset 1
