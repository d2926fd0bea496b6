#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module's functions keep their names when the next module gets their addresses.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

text_of() { awk -v name="$1_work" '$3 == name { print $1 }' /proc/kallsyms; }
calls() { sed -nE 's/.*: ([a-z_]+)( \[[a-z_]+\])? <-.*/\1/p' trace | xargs; }

visit() {
	add set_ftrace_filter ':mod:visitor'
	load visitor
	where=$(text_of visitor)
	unload visitor
}

replace() {
	add set_ftrace_filter ':mod:successor'
	load successor
}

# Trampolines share that memory and are freed late, so it can take a few tries.
reuse_address() {
	fresh
	visit
	same "$clock, after the unload" "$(calls)" "visitor_arrive visitor_work"
	replace
	same "$clock, beside the next module" "$(calls)" \
		"visitor_arrive visitor_work successor_arrive successor_work"
	now=$(text_of successor)
	unload successor
	[ "$now" = "$where" ]
}

put set_ftrace_filter vfs_mkdir
put current_tracer function
for clock in local counter; do
	put trace_clock $clock
	eventually "the next module gets the same address" reuse_address
done

put options/sym-offset 1
has "offsets" ': visitor_work\+0x[0-9a-f]+/0x[0-9a-f]+ \[visitor\] <-visitor_arrive\+0x[0-9a-f]+/0x[0-9a-f]+ \[visitor\]$'
put options/sym-offset 0

fresh
add set_ftrace_filter ':mod:visitor'
modprobe -d "$MODULES" visitor refuse=1 2>/dev/null && fail "the module's init did not fail"
replace
same "after an init that failed" "$(calls)" "visitor_arrive visitor_work successor_arrive successor_work"
unload successor

put current_tracer function_graph
visit
put snapshot 1
replace
same "a graph in the snapshot" "$(grep -oE '[a-z]+_(arrive|work)' snapshot | uniq | head -n 2 | xargs)" \
	"visitor_arrive visitor_work"
unload successor

put current_tracer nop
[ "$HOSTTYPE" = x86_64 ] && pc=%ip || pc=%pc
put kprobe_events "p:called visitor:visitor_work here=$pc:symbol"
put events/kprobes/called/enable 1
put options/stacktrace 1
visit
replace
has "a probe's place" ' called: \(visitor_work\+'
has "a stack" '^ => visitor_(work|arrive)'
# This one prints its addresses through the kernel's own "%pS".
has "a probe's symbol" ' here=visitor_work\+'
lacks "the probe" successor
unload successor

# So do the addresses that are kept outside the ring buffers, while those are empty.
put reset 1
put tracing_on 0
put kprobe_events "p:called visitor:visitor_work"
for command in keys=__probe_ip.sym keys=__probe_ip.sym-offset,common_pid keys=common_stacktrace \
	"keys=common_cpu:pid=common_pid:onmax(\$pid).save(common_stacktrace)"; do
	add events/kprobes/called/trigger "hist:$command"
done
put set_ftrace_filter vfs_mkdir
[ ! -e function_profile_enabled ] || put function_profile_enabled 1
visit
visit
replace
same "hits in two histograms" \
	"$(awk '/\] visitor_work[ +]/ { hits += $NF } END { print hits }' events/kprobes/called/hist)" 4
within "stacks, in a key and saved" "$(count '^ +visitor_work\+' events/kprobes/called/hist)" 2 4
lacks "histograms" successor events/kprobes/called/hist
if [ -e function_profile_enabled ]; then
	cat trace_stat/function* >/tmp/profile
	same "the profile" "$(awk '/_(work|arrive) / { hits[$1] += $2 } END { for (name in hits) print name, hits[name] }' \
		/tmp/profile | sort | xargs)" "successor_arrive 1 successor_work 1 visitor_arrive 2 visitor_work 2"
fi
unload successor

# The next module's function is at the very same address, and gets a row of its own.
own_row() {
	put reset 1
	put tracing_on 0
	put kprobe_events $'p:first visitor:visitor_work\np:next successor:successor_work'
	for probe in first next; do
		put events/kprobes/$probe/trigger hist:name=both:keys=__probe_ip.sym
	done
	for module in visitor successor; do
		load $module
		unload $module
	done
	cat events/kprobes/first/hist >/tmp/rows
	same "rows" "$(sed -nE 's/.*\] ([a-z_]+) .*hitcount: +/\1 /p' /tmp/rows | sort | xargs)" \
		"successor_work 1 visitor_work 1"
	[ "$(grep -oE '\[[0-9a-f]{16}\]' /tmp/rows | uniq | wc -l)" = 1 ]
}
eventually "both functions have one address" own_row

# Repeats are recorded at the next call.
put reset 1
pin 0
load visitor
put set_ftrace_filter 'visitor_work vfs_mkdir'
put options/func-no-repeats 1
put current_tracer function
for i in 1 2 3; do put /sys/module/visitor/parameters/work $i; done
unload visitor
load successor
mkdir /tmp/next-call
has "repeats" ': visitor_work <-.* \(repeats: 2,'
unload successor

put reset 1
load visitor
put stack_trace_filter visitor_work
put /proc/sys/kernel/stack_tracer_enabled 1
put /sys/module/visitor/parameters/work 1
unload visitor
load successor
has "the deepest stack" ' visitor_work\+.*\[visitor\]$' stack_trace
lacks "the deepest stack" successor stack_trace
unload successor

# A stack waits in a variable while its module is replaced, and then goes into a record and a key.
handed_on() {
	put reset 1
	put dynamic_events $'p:first visitor:visitor_work\np:later vfs_mkdir\ns:handed long calls[]'
	put events/kprobes/first/trigger hist:keys=common_cpu:calls=common_stacktrace
	put events/kprobes/later/trigger "hist:keys=common_cpu:onmatch(kprobes.first).handed(\$calls)"
	put events/synthetic/handed/trigger hist:keys=calls.stacktrace
	put events/synthetic/handed/enable 1
	load visitor
	where=$(text_of visitor)
	unload visitor
	load successor
	now=$(text_of successor)
	rmdir "$(mktemp -d)"
	for file in trace events/synthetic/handed/hist; do
		same "a stack that was handed on, in $file" "$(grep -oE '[a-z]+_work\b' $file | xargs)" visitor_work
		lacks "its caller" successor $file
	done
	unload successor
	[ "$now" = "$where" ]
}
eventually "the next module lies under a stack that is handed on" handed_on

# What a reader of binary records needs. Only the open file keeps these, as the buffer is empty.
put reset 1
same "saved_symbols after a reset" "$(<saved_symbols)" ''
put trace_clock counter
exec {saved}<saved_symbols
load visitor
where=$(text_of visitor)
unload visitor
put trace_marker after
cat <&"$saved" >/tmp/saved
has "saved_symbols" "^$where [0-9]+ [0-9]+ visitor_work \[visitor\]$" /tmp/saved
within "its time, by the instance's clock" "$(awk '$4 == "visitor_work" { print $3 }' /tmp/saved)" 1 \
	"$(sed -nE 's/.* ([0-9]+): tracing_mark_write: after/\1/p' trace)"
exec {saved}<&-
