#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Everything changes at once, under nested writers and with files held open, while CPUs,
# modules and tasks come and go. Afterwards tracing is exact, and the memory is back.
# boot: CPUS=4 FRESH=1 LIMIT=600
# shellcheck source=tools/testing/selftests/ftrace/guest/stress/common.bash
. "${0%/*}/common.bash"
# shellcheck source=tools/testing/selftests/ftrace/guest/stress/workers.bash
. "${0%/*}/workers.bash"

phase_seconds=20 patience=$((${PATIENCE:-150} * slow)) slack_kb=3072
# The checkers' own records of stacks only ever grow.
[ ! -e /sys/kernel/debug/kmemleak ] || slack_kb=32768
all_cpus=$(<tracing_cpumask) page_kb=$(<buffer_subbuf_size_kb) resetting='' operations=0 witnessed=$SEED
settings=(current_tracer set_event dynamic_events set_ftrace_{filter,notrace,pid} enabled_functions
	trace_clock trace_options buffer_subbuf_size_kb)

# work WORKER SEED: until told to stop, and then leave a line in /tmp/done.
work() {
	local worker=$1 done=0 busy=0

	RANDOM=$2
	while [ -e /tmp/go ]; do
		if "$worker"; then
			((++done))
		else
			((++busy))
		fi
		: >"/tmp/through.$worker"
		nap
	done
	echo "$worker $done $busy" >>/tmp/done
}

stuck() {
	local task

	for task in /proc/[0-9]*; do
		[[ $(<"$task/stat") != *@(') D '|'(bash) S ')* ]] || echo "$(<"$task/comm"): $(cut -d ' ' -f 2 "$task/stack" | xargs)"
	done 2>/dev/null
	fail "$* for $patience s"
}

# An instance that nobody else touches keeps exact books through it all. It also runs the storm.
start_witness() {
	cd instances/witness || fail "the witness has gone"
	prepare "${ways[witnessed++ % ${#ways[@]}]}" $((RANDOM % 2))
	balance while=/tmp/go &
	cd ../..
}

# phase SECONDS WORKER...: for that long, and until each has got through once.
phase() {
	local worker seed witness through=() pids=() end=$((SECONDS + $1))

	narrow
	: >/tmp/go
	start_witness
	witness=$!
	for worker in "${@:2}"; do
		seed=$RANDOM
		work "$worker" "$seed" &
		pids+=($!)
	done
	shopt -s nullglob
	until ((SECONDS >= end && ${#through[@]} == ${#pids[@]})); do
		((SECONDS < end + patience)) || stuck "only ${through[*]##*.} got through"
		progress "$operations operations, and ${#through[@]} of ${#pids[@]} kinds since"
		sleep 0.5
		through=(/tmp/through.*)
	done
	rm /tmp/go
	end=$((SECONDS + patience))
	while [ -n "$(jobs -rp)" ]; do
		((SECONDS < end)) || stuck "a worker has been stuck"
		sleep 0.2
	done
	for worker in "${pids[@]}" $witness; do
		wait "$worker" || fail "a worker died"
	done
	rm /tmp/through.*
	operations=$(awk '{ n += $2 } END { print n }' /tmp/done)

	put reset 1
	same "the settings after a reset" "$(cat "${settings[@]}" | diff /tmp/booted -)" ''
	# A reset leaves the ring buffer its full size once a module has called for trace_printk().
	put buffer_size_kb 8
	put instances/witness/buffer_subbuf_size_kb 4
	put instances/witness/buffer_size_kb 8
}

# KiB in use, without caches and the free pages that each CPU keeps at hand.
memory() {
	local slab

	echo 3 >/proc/sys/vm/drop_caches
	for slab in /sys/kernel/slab/*/shrink; do
		echo 1 >"$slab"
	done
	awk -v page="$page_kb" '$1 == "MemTotal:" { n += $2 } $1 == "count:" { n -= $2 * page }
		$1 == "MemFree:" || $1 == "Cached:" { n -= $2 } END { print n }' /proc/meminfo /proc/zoneinfo
}

memory_is_back() {
	after=$(memory)
	((after < before + slack_kb)) || ! echo "$after KiB are in use"
}

mkfifo /tmp/never /tmp/turn
exec {never}<>/tmp/never {turn}<>/tmp/turn
echo >&$turn
# Short grace periods make for more operations, and leave a mistake less time to hide in.
put /sys/kernel/rcu_expedited 1
: >/tmp/done
cat "${settings[@]}" >/tmp/booted
mkdir instances/witness
put $storm/rest 8

# The first phase pays for what is allocated once.
phase $((DURATION / 10 < phase_seconds ? DURATION / 10 : phase_seconds)) "${workers[@]}"
before=$(memory)
for ((n = 0; n < 1 || SECONDS < DURATION; n++)); do
	left=$((DURATION - SECONDS))
	left=$((left < 3 ? 3 : left < phase_seconds ? left : phase_seconds))
	if ((n % 3 == 0)); then
		resetting=1 phase $left "${workers[@]}" resets
	else
		phase $left "${workers[@]}"
	fi
done
eventually "the memory is back, to $before KiB" memory_is_back
{
	echo "Operations, all at once (and those refused as busy)"
	awk '{ done[$1] += $2; busy[$1] += $3 } END { for (w in done) printf "%s %d (%d)\n", w, done[w], busy[w] }' \
		/tmp/done | sort | paste - - - - | expand -t 23 | sed 's/^/  /'
	echo "Records of an instance that looked on"
	show_books
	echo "Memory in use: $before KiB before, $after KiB after"
} | figures

rmdir instances/witness
put $storm/rest 0
put set_ftrace_filter storm_write
put current_tracer function
prepare trace_pipe 1
balance calls markers
prepare splice 0
balance calls markers
{ echo "Records afterwards"; show_books; } | figures
