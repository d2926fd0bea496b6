#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# However ftrace-flame ends, it restores the settings, and its status and a message say why.
# shellcheck source=tools/testing/selftests/ftrace/guest/flame/common.bash
. "${0%/*}/common.bash"

# ends STATUS REGEX ARGUMENT...: with one line, and without harm to the last picture.
ends() {
	ftrace-flame -o "$out/old" "${@:3}" 2>"$said"
	same "the status of '${*:3}'" $? "$1"
	has "the cause" "^ftrace-flame: $2" "$said"
	same "lines for '${*:3}'" "$(count '' "$said")" 1
	same "the last picture" "$(<"$out/old")" old
	same "the settings after '${*:3}'" "$(settings)" "$before"
}

gone() { ! grep -qs '^State:.[RSD]' "/proc/$1/status"; }
napping() { sleeper=$(pgrep -P "$1") && asleep "$sleeper"; }

put set_graph_function 'calls_tree vfs_read'
put max_graph_depth 9
before=$(settings)
few=(-l 'calls_*' -g calls_job -d 2)
echo old >"$out/old"

ends 125 "there is no format 'png'" -f png true
ends 125 "-b takes a whole number" -b 1M true
ends 125 "--top takes a whole number" -q --top 0 true
ends 125 "-d takes a whole number" --top 5 -d 0 true
ends 125 "-g is for recording" -g vfs_read
ends 125 "--graph is for recording" --graph vfs_read
ends 125 "no call graph to read: the tracer is nop"
ends 125 "there is no instance a b" -i $'a\nb'
ends 125 "there is no instance $out/old; a file is read with --input" -i "$out/old"
ends 125 "-n is for a table, and the format is svg" -n 5 -f svg true
ends 125 "--seconds takes a number from 0.001" --seconds 5s
ends 125 "-p takes a whole number" -p nginx
ends 125 "there is no process 4194305" -p 4194305
ends 125 "-p and the command 'sleep' exclude each other" -p 1 sleep 1
ends 125 "-p and --cgroup exclude each other" -p 1 --cgroup /
ends 125 "--input and -p exclude each other" -p 1 --input trace.dat
ends 125 "-s is for recording, and a file is drawn as it was recorded" -s --input trace.dat
ends 125 "-i is for reading" -p 1 -i one
ends 125 "cannot open the cgroup /nowhere: No such file" --cgroup /nowhere
ends 125 "/proc is not a directory of cgroup2" --cgroup /proc
serve
order thread idle slow 100000 1
order child zombie tree 1 1
eventually "a thread sleeps" naps idle
eventually "the child ends" eval "ps -o stat= --ppid $service | grep -q Z"
ends 125 "[0-9]+ is a thread of the process $service" -p "$(thread_named idle)"
ends 125 "the process [0-9]+ has ended" -p "$(pgrep -P $service)"
ends 125 "the tasks made none of the chosen calls in 100.00 ms; -s shows" "${few[@]}" -p $service -T 0.1
exec 9>&-
ends 125 "cannot write /nowhere/x: No such file" -o /nowhere/x true
ends 125 "set_graph_function refuses 'vfs_raed'" -g calls_job -g vfs_raed touch "$out/ran"
ends 125 "-l takes the name of a function or a glob, and got an empty one" -l '' touch "$out/ran"
for words in '!calls_job' '[calls]'; do
	ends 125 "'.*' selects no function for set_ftrace_filter" -l "$words" -g calls_job -d 2 \
		touch "$out/ran"
done
ends 125 "'.*' selects no function for set_graph_function" -g '[calls]' -d 2 touch "$out/ran"
[ ! -e set_trace_cgroup ] ||
	ends 125 "no call can be recorded: set_ftrace_filter leaves out" -g calls_job -l calls_nap -d 2 touch "$out/ran"
put /proc/sys/kernel/ftrace_enabled 0
ends 125 "no function is traced while the sysctl kernel.ftrace_enabled is 0" touch "$out/ran"
put /proc/sys/kernel/ftrace_enabled 1
[ ! -e "$out/ran" ] || fail "the command ran without a recording"
ends 127 "cannot run no-such-thing: No such file" "${few[@]}" no-such-thing
ends 125 "false ended with status 1, and made none of the chosen calls" "${few[@]}" false
ends 125 "cannot write /dev/full: No space" -o /dev/full "${few[@]}" sh -c "echo 0 >$run/slow"

ftrace-flame -q -f folded -o - "${few[@]}" sh -c "echo 0 >$run/slow; exit 7" >"$out/piped" 2>"$said"
same "the command's status" $? 7
same "what -q says" "$(<"$said")" ""
has "standard output" '^sh;calls_job;calls_nap [0-9]+$' "$out/piped"

put options/funcgraph-irqs 0
flame calm.folded "${few[@]}" sh -c "echo 0 >$run/slow"
has "an option that was inherited" 'funcgraph-irqs is off at the top level' "$said"
put options/funcgraph-irqs 1

# A terminal's Ctrl-C goes to the whole group. SIGTERM comes to one process, which passes it on.
set -m
for signal in INT:-:130 TERM::143; do
	IFS=: read -r signal group status <<<"$signal"
	ftrace-flame -o "$out/stopped.folded" "${few[@]}" sh -c "echo 100000 >$run/slow" 2>"$said" &
	eventually "the command sleeps" napping $!
	[ "$signal" = INT ] || eventually "progress is shown" grep -q ': recording, [0-9]* s, ' "$said"
	kill -"$signal" -- "$group$!"
	wait $!
	same "the status after SIG$signal" $? "$status"
	eventually "the command ends" gone "$sleeper"
	same "the settings after SIG$signal" "$(settings)" "$before"
	has "the picture so far" '^sh;calls_job;calls_nap ' "$out/stopped.folded"
	rm "$out/stopped.folded"
done
same "unfinished calls" "$(told 'calls unfinished')" 2

# --seconds ends a command too.
flame limited.folded -s --seconds 3 "${few[@]}" sh -c "echo \$\$ >$out/pid; echo 100000 >$run/slow"
has "the summary" 'recorded for 3.00 s' "$said"
has "the sleep so far" '^sh;calls_job;calls_nap;\[asleep\] [12][0-9]{9}$' "$out/limited.folded"
eventually "the command ends" gone "$(<"$out/pid")"
same "the settings after --seconds" "$(settings)" "$before"
