# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# What churn.sh does all at once. Each worker is a function that does one operation, on
# settings of its own, and reads them back. It returns 1 if it was told "busy".

workers=(tracers filters commands events triggers options clocks clock_sources sizes subbufs snapshots profilers
	instances probes modules reloads cpus kthreads tasks readers crowds trees)
newer_filters=() newer_triggers=() newer_places=()
# The stock kernel lacks all of this.
if [ -e set_trace_cgroup ]; then
	workers+=(cgroups wakeups flames)
	mount --mkdir -t cgroup2 none /tmp/groups || fail "cannot mount cgroup2"
	load calls
	newer_filters=("common_tgid != $$ && common_pid != -EEXIST" 'common_cgroup == "/"')
	newer_triggers=('hist:keys=common_cgroup.path,common_tgid')
	newer_places=('r vfs_write ns=$duration e=$retval:errno a=$retval:ipv4 p=$retval:port b=@jiffies:ipv6')
fi

# While resets come at any moment, no setting can be relied on.
wrong() { [ -n "$resetting" ] || fail "$worker: $*"; return 1; }

# try FILE TEXT, try_adding FILE TEXT: as put and add, but EBUSY is no failure.
try() { { echo "$2" >"$1"; } 2>"/tmp/why.$worker" || was_busy "$@"; }
try_adding() { { echo "$2" >>"$1"; } 2>"/tmp/why.$worker" || was_busy "$@"; }

was_busy() {
	local why

	read -r why <"/tmp/why.$worker"
	[[ $why = *busy ]] || wrong "$1 refused '$2': $why$(last_error)"
	return 1
}

# must FILE TEXT: through >>, and not even EBUSY will do.
must() { try_adding "$@" || wrong "$1 was too busy for '$2'$(last_error)"; }

# shows FILE GLOB
shows() {
	local text=

	{ read -r -d '' text <"$1"; } 2>/dev/null
	# shellcheck disable=SC2053
	[[ $text = $2 ]] || wrong "$1 holds '$text', not '$2'"
}

nap() { read -r -t "0.0$((RANDOM % 9 + 1))" -u "$never" || true; }

# hold FILE, and later let_go: whatever happens in between, it must be safe to read.
hold() { held=; { exec {held}<"$1"; } 2>/dev/null; }

let_go() {
	[ -n "$held" ] || return 0
	# Not "read -t", which has no time limit on a file, and so would wait on an empty pipe.
	dd iflag=nonblock bs=3000 count=1 <&"$held" &>/dev/null
	exec {held}<&-
}

# Emulated CPUs cannot keep up with their own ticks if every function is traced for long.
narrow() {
	put set_ftrace_filter 'storm_* vfs_*'
	[ ! -e stack_trace_filter ] || put stack_trace_filter 'storm_* schedule'
}

# So while a reset has left the filters blank, nothing that they hold in check may start.
in_turn() {
	local status

	[ -z "$resetting" ] || read -r -u "$turn"
	"$@"
	status=$?
	[ -z "$resetting" ] || echo >&"$turn"
	return $status
}

read -ra known_tracers < <(grep -owE 'nop|function(_graph)?|wakeup|irqsoff|osnoise' available_tracers | xargs)

tracers() {
	pick tracer function function_graph "${known_tracers[@]}"
	in_turn try current_tracer "$tracer" && shows current_tracer "$tracer"
}

filters() {
	pick name vfs_read schedule do_exit kernel_clone take_cpu_down
	pick glob 'ext4_*' '*fork*' '*:mod:visitor' 'cpuhp_*' '*pipe*'
	try set_ftrace_filter "storm_* $name $glob" && shows set_ftrace_filter "*$name*"
	pick file set_ftrace_notrace set_graph_function set_graph_notrace set_ftrace_pid set_event_pid
	[[ $file != *pid ]] || pick name $BASHPID tgid:$BASHPID
	hold "$file"
	try "$file" "$name" && shows "$file" "$name"
	let_go
	try "$file" ''
}

commands() {
	pick command storm_write:stacktrace:20 storm_write:traceon do_exit:snapshot:3 \
		schedule:enable_event:task:task_rename
	try_adding set_ftrace_filter "$command" || return
	nap
	must set_ftrace_filter "!$command"
}

events() {
	local on=$((RANDOM % 2))

	pick event storm/note sched irq timer/hrtimer_start raw_syscalls/sys_enter task/task_newtask
	pick filter 0 "common_pid != $RANDOM" "common_pid & 1 || cpu == 1" "${newer_filters[@]}"
	try "events/$event/filter" "$filter"
	# The star tells of another worker's trigger.
	try "events/$event/enable" $on && shows "events/$event/enable" "$on?([*])"
}

triggers() {
	pick event storm/note sched/sched_waking sched/sched_process_fork
	pick trigger stacktrace:9 snapshot:5 'traceon if common_pid > 0' enable_event:signal:signal_deliver \
		hist:keys=common_pid.execname hist:keys=common_cpu,common_stacktrace:size=128 \
		'hist:keys=common_cpu:t=common_timestamp:onmax($t).save(common_pid)' \
		"hist:keys=common_cpu:onmatch(${event/\//.}).churned(common_pid)" "${newer_triggers[@]}"
	must synthetic_events 'churned int pid'
	must events/synthetic/churned/enable 1
	if try_adding "events/$event/trigger" "$trigger"; then
		shows "events/$event/trigger" "${trigger%%[: ]*}*"
		hold "events/$event/hist"
		nap
		must "events/$event/trigger" "!$trigger"
		let_go
	fi
	must events/synthetic/churned/enable 0
	must synthetic_events '!churned'
}

options() {
	local on=$((RANDOM % 2)) graph_options=()

	[ ! -e options/funcgraph-errors ] || graph_options+=(funcgraph-errors)
	[ ! -e options/funcgraph-retval ] || graph_options+=(funcgraph-retval)
	[ ! -e options/funcgraph-args ] || graph_options+=(funcgraph-args)
	pick option overwrite record-cmd record-tgid event-fork function-fork function-trace display-graph \
		latency-format fields raw sym-offset pause-on-trace funcgraph-proc funcgraph-irqs sleep-time \
		func-no-repeats funcgraph-tree funcgraph-breakdown funcgraph-whole "${graph_options[@]}"
	pick knob tracing_thresh:0 tracing_thresh:50 max_graph_depth:0 max_graph_depth:2 tracing_on:1 \
		saved_cmdlines_size:64 saved_cmdlines_size:1024 tracing_cpumask:1 "tracing_cpumask:$all_cpus" \
		"tracing_cpumask:$all_cpus" trace:
	try "${knob%:*}" "${knob#*:}"
	# The latency tracers insist on overwrite.
	[ "$option$on" != overwrite0 ] || { echo 0 2>/dev/null >options/overwrite; return; }
	try "options/$option" $on
}

clocks() {
	pick clock local global mono counter boot uptime
	# A histogram of timestamps selects the global one.
	try trace_clock "$clock" && shows trace_clock "*\[@($clock|global)\]*"
}

# Two instances trace the driver that their own clocks call, and everybody else's.
clock_sources() {
	local in sources=/sys/devices/system/clocksource/clocksource0 before driver=arch_counter_read

	read -r before <$sources/current_clocksource
	if [ "$HOSTTYPE" = x86_64 ]; then
		put $sources/current_clocksource acpi_pm
		driver=acpi_pm_read
	fi
	for in in instances/clock{1,2}; do
		mkdir "$in" || fail "cannot make an instance"
		pick clock mono_raw mono_raw mono boot tai
		pick tracer function function_graph
		put "$in/trace_clock" "$clock"
		put "$in/set_ftrace_filter" $driver
		put "$in/current_tracer" "$tracer"
	done
	nap
	for in in instances/clock{1,2}; do
		put "$in/tracing_on" 0
		# The other fast clocks have callers in the host too.
		lacks "the clocks' own calls" "$driver <-ktime_get_raw_fast_ns" "$in/trace"
		rmdir "$in" || fail "$in stays$(last_error)"
	done
	put $sources/current_clocksource "$before"
	sleep 1
}

sizes() {
	pick kb 1 8 64 512 2048
	pick file buffer_size_kb buffer_size_kb per_cpu/cpu1/buffer_size_kb
	try "$file" "$kb" && read -r got _ <per_cpu/cpu1/buffer_size_kb || return
	# It is rounded up to sub-buffers, whose size is changing too.
	((got >= kb && got < kb + 64 * page_kb)) || wrong "asked for $kb KiB, and got $got"
}

subbufs() {
	pick kb 1 2 4 16
	kb=$((kb * page_kb))
	try buffer_subbuf_size_kb "$kb" && shows buffer_subbuf_size_kb "$kb"
}

snapshots() {
	local status

	pick order snapshot:{0,1,1,2} per_cpu/cpu0/snapshot:{1,2}
	hold snapshot
	try "${order%:*}" "${order#*:}"
	status=$?
	let_go
	return $status
}

profilers() {
	local switches=(/proc/sys/kernel/stack_tracer_enabled:stack_trace)

	[ ! -e function_profile_enabled ] || switches+=(function_profile_enabled:trace_stat/function0)
	pick switch "${switches[@]}"
	in_turn try "${switch%:*}" 1 || return
	hold "${switch#*:}"
	nap
	try "${switch%:*}" 0
	let_go
}

instances() {
	local in=instances/churn

	pick tracer nop function function_graph
	pick file trace trace_pipe per_cpu/cpu0/trace_pipe_raw snapshot set_ftrace_filter options/overwrite \
		events/storm/enable events/storm/note/{enable,format,hist}
	mkdir $in || fail "cannot make an instance"
	put $in/trace_marker hello
	has "a new instance's marker" ' hello$' $in/trace
	put $in/set_ftrace_filter 'storm_* schedule'
	put $in/current_tracer "$tracer"
	put $in/events/storm/note/enable 1
	put $in/events/storm/note/trigger hist:keys=context
	hold "$in/$file"
	rmdir $in 2>/dev/null
	let_go
	[ ! -d $in ] || rmdir $in || fail "the instance stays after $file was closed$(last_error)"
}

# An instance holds whole trees with their events and parts, while its settings change under them.
trees() {
	local in=instances/trees

	mkdir $in || fail "cannot make an instance"
	put $in/set_ftrace_filter 'storm_* vfs_* schedule do_exit'
	put $in/set_graph_function 'vfs_read vfs_write storm_write do_exit'
	put $in/trace_options 'funcgraph-whole funcgraph-breakdown noraw'
	put $in/set_event 'sched_switch storm:note'
	put $in/current_tracer function_graph
	for _ in 1 2 3; do
		nap
		pick deed tracing_thresh:{0,200} options/funcgraph-{whole,breakdown}:{0,1} options/stacktrace:1 \
			set_graph_function: trace_clock:mono
		put "$in/${deed%:*}" "${deed#*:}"
	done
	head -c 100000 $in/trace >/dev/null || fail "the trees cannot be read"
	rmdir $in || fail "the instance stays$(last_error)"
}

# A task moves through a cgroup, which is removed while it is traced. It sees only its own events.
cgroups() {
	local in=instances/cgroups group=/tmp/groups/churn

	mkdir $in || fail "cannot make an instance"
	mkdir $group
	put $in/trace_options 'noraw nofields'
	put $in/set_trace_cgroup $group
	put $in/set_event 'sys_enter_kill sched_waking'
	(pokes 1; put $group/cgroup.procs $BASHPID; pokes 2; put /tmp/groups/cgroup.procs $BASHPID; pokes 4)
	rmdir $group || fail "the cgroup stays"
	pokes 8
	same "pokes in the cgroup" "$(count sys_kill $in/trace)" 2
	rmdir $in || fail "the instance stays$(last_error)"
}

# The wakeup tracer follows one ordinary task, by its process or its cgroup, among more urgent ones.
wakeups() {
	local in=instances/wakeups group=/tmp/groups/wakeups sleeper status

	[[ ${known_tracers[*]} = *wakeup* ]] || return 0
	mkdir $in $group || fail "cannot make an instance and a cgroup"
	put $in/trace_options 'noraw nofields nodisplay-graph'
	put $in/set_ftrace_filter 'storm_* schedule'
	put $in/tracing_thresh 0
	(
		sleeper=$BASHPID
		put $group/cgroup.procs $sleeper
		pick list "set_ftrace_pid tgid:$sleeper" "set_trace_cgroup $group"
		put "$in/${list% *}" "${list#* }"
		try $in/current_tracer wakeup || exit
		for _ in 1 2 3; do nap; done
		put $in/tracing_on 0
		has "the task that '$list' follows" "task: bash-$sleeper " $in/trace
	)
	status=$?
	rmdir $group $in || fail "the instance or the cgroup stays$(last_error)"
	return $status
}

# bash's "read -t" can leave SIGCHLD blocked, and a child that has ended then stays in /proc.
is_alive() {
	local state

	read -r _ _ state _ <"/proc/$1/stat" && [ "$state" != Z ]
} 2>/dev/null

# serve_flames GROUP TREES: join the cgroup, and make so many calls of calls_tree() when
# /tmp/flames.go appears. Without TREES, sleep again and again until then.
serve_flames() {
	local run=/sys/module/calls/parameters

	put "$1/cgroup.procs" $BASHPID
	until [ -e /tmp/flames.go ]; do
		if (($2)); then nap; else put $run/slow 50; fi
	done
	((!$2)) || put $run/forest "$2"
}

# ftrace-flame records a process or its cgroup, until that is gone or for a second. It must
# count each of its calls, and none of this task's.
flames() {
	local group=/tmp/groups/flames out=/tmp/flames.txt trees service watcher in status=0

	pick trees 0 1 $((RANDOM % 50 + 2))
	pick more -s -r -q
	((trees)) || more=-sT1
	mkdir $group
	serve_flames $group "$trees" &
	service=$!
	pick tasks --pid=$service --cgroup=$group
	ftrace-flame -o $out -b 256 -l 'calls_*' -g 'calls_*' -d 9 "$tasks" "$more" 2>"/tmp/why.$worker" &
	watcher=$! in=instances/ftrace-flame-$!
	while is_alive $watcher && ! { ((trees)) && is_recording $in; }; do
		put /sys/module/calls/parameters/deep 1
		nap
	done
	if ((trees)); then
		[ -d $in ] || fail "'$tasks $more' does not record: $(<"/tmp/why.$worker")"
		# It would follow the top level, where another worker sets a threshold.
		put $in/tracing_thresh 0
		put /sys/module/calls/parameters/deep 1
	fi
	: >/tmp/flames.go
	wait $service || fail "the service failed"
	rmdir $group || fail "the cgroup stays"
	rm /tmp/flames.go
	wait $watcher || status=$?
	[ ! -d $in ] || fail "the instance stays: $(<"/tmp/why.$worker")"
	# The service may not have had a CPU in that second.
	[[ $trees != 0 || $(<"/tmp/why.$worker") != *'none of the chosen calls in 1.00 s' ]] || return 1
	same "the status of '$tasks $more' after '$(<"/tmp/why.$worker")'" $status 0
	has "the losses" '^# 0 records lost' $out
	lacks "a task that was not chosen" calls_deep $out
	if ((trees)); then
		has "the calls of $trees trees" " $((3 * trees))  calls_leaf\$" $out
	else
		has "the time" '^# recorded for 1.00 s' $out
	fi
}

read -r greet _ < <(probed offsets)
places=('p storm:storm_write $arg1' 'p vfs_write n=$arg3 $comm' 'r storm:storm_write' 'r schedule $comm'
	'p probe_target:probe_target_nest $arg1' 'e storm.note $body:string' "p $PROGRAMS/probed:$greet"
	"r $PROGRAMS/probed:$greet" "${newer_places[@]}")
! grep -qF '<tracepoint>' README || places+=('f storm_write' 'f vfs_read%return $retval' 't note' 't sched_switch')

probes() {
	pick place "${places[@]}"
	must dynamic_events "${place:0:1}:churn/probe${place:1}"
	must events/churn/probe/enable 1
	try_adding dynamic_events -:churn/probe && wrong "'$place' was removed while it was enabled"
	if [[ $place = */probed:* ]]; then
		probed greet 20 >/dev/null || fail "a program failed under '$place'"
	fi
	nap
	must events/churn/probe/enable 0
	hold events/churn/probe/enable
	must dynamic_events -:churn/probe
	let_go
}

modules() {
	pick deed specimen/parameters/texts:words visitor/parameters/work:1 probe_target/parameters/sleepers:2 \
		ftrace_say/parameters/say:kinds
	module=${deed%%/*}
	load "$module"
	[ "$module" != specimen ] || must events/specimen/enable 1
	put "/sys/module/${deed%:*}" "${deed#*:}"
	pick file events/specimen/texts/format trace available_filter_functions printk_formats set_event
	hold "$file"
	rmmod "$module" 2>/dev/null
	let_go
	# The host holds a module while it registers a kprobe there.
	[ ! -d "/sys/module/$module" ] || eventually "unloading $module" rmmod "$module" 2>/dev/null
}

# An instance's words for modules hold through each load, and a call's time is never less than
# its own measure.
reloads() {
	local in=instances/reloads values=/sys/module/probe_values/parameters timed=1 round ns own

	mkdir $in || fail "cannot make an instance"
	put $in/trace_options 'noraw nofields function-trace nofunc-no-repeats overwrite'
	put $in/set_ftrace_filter 'values_[il]*:mod:probe_values !values_long:mod:probe_values'
	add $in/set_ftrace_filter values_pointer:mod:probe_values:stacktrace:1
	put $in/set_event :mod:unfired
	put $in/current_tracer function
	must dynamic_events 'r:reloads/timed probe_values:values_wait ns=$duration own=$retval:u64' &&
		must $in/events/reloads/timed/enable 1 || timed=0
	for round in 1 2; do
		load probe_values
		load unfired
		has "the events of load $round" '^unfired:[a-z_]+$' $in/set_event
		put $values/fail -2
		put $values/fail -2
		put $values/nest $((RANDOM % 300))
		put $values/sleep $((RANDOM % 9000))
		unload unfired
		eventually "unloading probe_values" rmmod probe_values 2>/dev/null
	done
	cat $in/trace >/tmp/reloads
	rmdir $in || fail "the instance stays$(last_error)"
	same "calls of two loads" "$(count ': values_int\b' /tmp/reloads) $(count ': values_long\b' /tmp/reloads)" "4 0"
	same "runs of the command" "$(count '<stack trace>' /tmp/reloads)" 2
	((timed)) || return 1
	while read -r ns own; do
		((ns >= own)) || fail "a call of $own ns was timed as $ns"
	done < <(sed -nE 's/.* ns=([0-9]+) own=([0-9]+)$/\1 \2/p' /tmp/reloads)
	(($(count ' timed: ' /tmp/reloads) == 12)) || wrong "$(count ' timed: ' /tmp/reloads) of 12 calls were timed"
	must dynamic_events -:reloads/timed
}

cpus() {
	pick online /sys/devices/system/cpu/cpu[1-9]*/online
	put "$online" 0
	nap
	put "$online" 1
	sleep 0.5
}

# perf follows kthreadd, so each kernel thread that starts or ends meanwhile has a copy of its event.
kthreads() {
	local in=instances/kthreads status

	pick event events/sched/sched_switch/id events/storm/note/id 'kprobe do_exit' \
		"uprobe $PROGRAMS/probed $greet"
	pick tracer hwlat osnoise
	grep -qw "$tracer" available_tracers || tracer=nop
	mkdir $in || fail "cannot make an instance"
	# shellcheck disable=SC2086
	coproc follow 2 $event
	read -r -u "${COPROC[0]}" || fail "perf cannot follow kthreadd by $event"
	try $in/current_tracer "$tracer"
	status=$?
	nap
	# perf closes its event just as the threads end.
	kill "$COPROC_PID"
	rmdir $in || fail "the instance stays$(last_error)"
	wait
	return $status
}

tasks() { churn-load tasks $((RANDOM % 30 + 3)) || fail "a task ended wrongly"; }

readers() {
	pick how map splice trace trace_pipe per_cpu/cpu1/{trace,trace_pipe,trace_pipe_raw,snapshot_raw,stats} \
		enabled_functions saved_cmdlines kprobe_profile dynamic_events error_log
	if [[ $how = map || $how = splice ]]; then
		churn-load "$how" per_cpu/cpu0/trace_pipe_raw 2>"/tmp/why.$worker"
	else
		timeout 0.5 head -c 100000 "$how" >/dev/null 2>"/tmp/why.$worker"
	fi
	case $?:$(<"/tmp/why.$worker") in
	0:* | 124:*) nap ;;
	*busy) return 1 ;;
	*) fail "reading by $how: $(<"/tmp/why.$worker")" ;;
	esac
}

# Many files are open at once, and take each other's copies. Those of an instance that is
# changed under them must account for every record.
crowds() {
	local in=instances/crowd fd file got top=() own=()

	mkdir $in || fail "cannot make an instance"
	# It has inherited the options that another worker is changing.
	put $in/trace_options 'noraw nofields'
	put $in/buffer_size_kb 64
	dd if=/dev/zero of=$in/trace_marker bs=400 count=100 status=none
	put $in/tracing_on $((RANDOM % 2))
	for _ in {1..10}; do
		{ exec {fd}<$in/trace; } && own+=("$fd")
		pick file trace trace per_cpu/cpu0/trace snapshot
		hold "$file"
		[ -z "$held" ] || top+=("$held")
	done
	same "readers of the instance" ${#own[@]} 10
	pick deed trace: snapshot:1 buffer_size_kb:8 buffer_subbuf_size_kb:8 tracing_on:1
	put "$in/${deed%:*}" "${deed#*:}"
	for fd in "${own[@]:RANDOM % 8:3}"; do
		got=$(awk '/tracing_mark_write/ { n++ } /LOST/ { n += $3 } END { print n }' <&"$fd")
		same "records shown or lost after '$deed'" "$got" 100
	done
	for fd in "${own[@]}" "${top[@]}"; do
		read -r -u "$fd" _
		exec {fd}<&-
	done
	rmdir $in || fail "the instance stays after its readers have gone$(last_error)"
}

reset_and_narrow() {
	try reset 1
	narrow
}

resets() {
	sleep 1
	in_turn reset_and_narrow
}
