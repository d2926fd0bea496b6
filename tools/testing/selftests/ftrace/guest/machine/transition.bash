# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that put the machine to sleep, with every function traced. The root
# filesystem does not survive that. So busybox goes on from memory, saves the traces
# at the end of the disk and reboots, and the next boot looks at them.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

echo >>/run/share/boots
# shellcheck disable=SC2034
boot=$(wc -l </run/share/boots)
saved=/tmp/saved
saved_at=$(($(</sys/block/vda/size) / 2048 - 32))

# The instances "functions" and "graph" trace all calls. The top level has a few, and events.
trace_everything() {
	mkdir instances/{functions,graph}
	put instances/functions/buffer_size_kb 2048
	put instances/graph/buffer_size_kb 2048
	put instances/graph/options/funcgraph-proc 1
	put set_ftrace_filter check_kill_permission
	put current_tracer function
	put set_event power:suspend_resume
}

# go_through COMMANDS: run those in busybox between two rounds of pokes, and reboot.
go_through() {
	mkdir -p /run/root/{bin,dev,proc,sys,$saved}
	cp /run/busybox /run/root/bin/
	for dir in dev proc sys; do
		mount --rbind /$dir /run/root/$dir
	done
	cat >/run/root/transition <<-EOF
		/bin/busybox --install -s /bin
		cd /sys/kernel/tracing
		poke() { for i in \$(seq \$1); do kill -0 \$\$; done; }
		echo function >instances/functions/current_tracer
		echo function_graph >instances/graph/current_tracer
		poke 3
		$1
		echo \$? >$saved/status
		echo \$\$ | tee instances/functions/set_ftrace_pid instances/graph/set_ftrace_pid >$saved/pid
		for name in functions graph; do echo is-back >instances/\$name/trace_marker; done
		poke 5
		for dir in instances/* .; do echo 0 >\$dir/tracing_on; done
		echo 0 >/proc/sys/kernel/ftrace_enabled
		cat trace >$saved/top
		for dir in instances/*; do cat \$dir/trace >$saved/\${dir##*/}; done
		cat /sys/devices/system/cpu/online >$saved/online
		tar -cC $saved . | dd of=/dev/vda bs=1M seek=$saved_at conv=fsync
		reboot -f
	EOF
	PATH=/bin exec /run/busybox chroot /run/root /bin/busybox sh /transition >/dev/console 2>&1
}

# The count in the header of the saved trace $1 is that of its lines, and their times never fall.
check_whole() {
	same "lines of $1" "$(records "$saved/$1" | grep -avc 'LOST\|^##')" \
		"$(sed -n 's,^# entries-in-buffer/entries-written: \([0-9]*\)/.*,\1,p' "$saved/$1")"
	grep -aoE ' [0-9]+\.[0-9]{6}:' "$saved/$1" | sort -cn || fail "time runs backwards in $1"
}

# A CPU that has been offline may still have records from before.
afterwards() { sed 1,/is-back/d "$saved/$1"; }

check_transition() {
	local pid

	mkdir $saved
	dd if=/dev/vda bs=1M skip=$saved_at status=none | tar -xC $saved || fail "nothing was saved"
	pid=$(<$saved/pid)
	same "the status of the transition" "$(<$saved/status)" 0
	same "CPUs afterwards" "$(<$saved/online)" 0-1
	check_whole top
	check_whole functions
	same "what the top level saw" \
		"$(sed -nE "s/.*-$pid .*: (check_kill_permission|suspend_resume: machine_suspend\[.\] [a-z]*).*/\1/p" \
			$saved/top | uniq -c | awk '{ print $1, $NF }' | xargs)" \
		"3 check_kill_permission 1 begin 1 end 5 check_kill_permission"
	same "calls afterwards, among all functions" \
		"$(afterwards functions | count "-$pid .* check_kill_permission <-" -)" 5
	# Calls that were left on the shadow stack would put these deeper.
	same "calls afterwards, at the top of the graph" \
		"$(afterwards graph | count "-$pid .*\| {2,4}${sys}kill\(\) \{" -)" 5
}
