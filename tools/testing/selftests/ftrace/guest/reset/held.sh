#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A reset skips what is in use, lists exactly that in error_log, and resets it once it is released.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e kprobe_events ] || skip "no CONFIG_KPROBE_EVENTS"
left() { sed -n 's/^.*\] reset: error: //p' error_log; }
reset=(writes --truncate reset 1)

put tracing_on 0
put reset "$(<reset)"
same "after writing back what it shows" "$(<tracing_on)" 0
refused reset 2 EINVAL
refused reset yes EINVAL
put reset 1
same "what a plain reset leaves" "$(<error_log)" ""

put set_ftrace_filter check_kill_permission
put set_ftrace_pid $$
put current_tracer function
put set_event signal:signal_deliver
put tracing_on 0
"${reset[@]}" 3<trace_pipe >/dev/null
[[ $(left) = "the tracer 'function' stays"*trace_pipe* ]] || fail "with a pipe open: $(left)"
same "what goes with it" "$(cat set_ftrace_{filter,pid} tracing_on set_event | xargs)" \
	"check_kill_permission $$ 0"
put reset 1
same "once the pipe is closed" "$(<current_tracer) $(hooked | wc -l) $(<error_log)" "nop 0 "

put buffer_subbuf_size_kb $(($(<buffer_subbuf_size_kb) * 2))
put buffer_size_kb 300
hold map per_cpu/cpu0/trace_pipe_raw "${reset[@]}" >/dev/null || fail "with a mapped ring buffer"
same "with a mapped ring buffer" "$(left | grep mapped | cut -d "'" -f 2 | xargs)" \
	"buffer_subbuf_size_kb buffer_size_kb"

mkdir instances/other
for name in counted theirs free; do
	add kprobe_events "p:$name vfs_mkdir"
	add kprobe_events "p:$name vfs_rmdir"
done
add dynamic_events 's:below u64 n'
add dynamic_events 'e:eprobes/above synthetic.below'
put instances/other/events/kprobes/theirs/enable 1
load synth_api
hold perf events/kprobes/counted/id "${reset[@]}" >/dev/null || fail "with perf"
same "held events" "$(left | sed 's/^a dynamic event stays: //')" "\
'kprobes/counted' is in use by perf
'kprobes/theirs' is enabled in an instance
'synthetic/plain' is needed by a histogram, an event probe or a module
'synthetic/varied' is needed by a histogram, an event probe or a module"
same "their lines" "$(cut -d ' ' -f 1 kprobe_events | uniq -c | xargs)" \
	"2 p:kprobes/counted 2 p:kprobes/theirs"
same "the other instance's events" "$(<instances/other/set_event)" kprobes:theirs
unload synth_api

put instances/other/reset 1
same "dynamic events after an instance's reset" "$(wc -l <kprobe_events)" 4
for n in {1..40}; do
	echo "p:many/n$n vfs_mkdir"
done >/tmp/many
cat /tmp/many >kprobe_events
put instances/other/events/many/enable 1
put reset 1
same "more than the log holds" "$(left | wc -l), $(left | tail -n 1)" "32, 9 more stay"
put instances/other/reset 1

put set_graph_function vfs_mkdir
put set_graph_notrace vfs_rmdir
put tracing_thresh 5
put instances/other/set_graph_notrace vfs_link
put instances/other/set_ftrace_filter vfs_mkdir
put instances/other/options/trace_printk_dest 1
put instances/other/current_tracer function_graph
put reset 1
same "what another instance goes by" "$(left)" "\
'set_graph_function' stays: instance other runs function_graph
'trace_printk_dest' stays with instance other
'tracing_thresh' stays: instance other runs function_graph"
same "those settings" "$(cat set_graph_{function,notrace} tracing_thresh | grep -v '#' | xargs)" "vfs_mkdir 5"
put instances/other/reset 1

if [ -e osnoise/cpus ]; then
	put osnoise/runtime_us 100
	put instances/other/current_tracer osnoise
	put reset 1
	has "a workload's setting" "'runtime_us' stays: instance other runs osnoise" error_log
	same "that setting" "$(<osnoise/runtime_us)" 100
	put instances/other/reset 1
fi
put reset 1
same "when all have let go" "$(cat error_log dynamic_events tracing_thresh)" 0
