#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pm-graph's sleepgraph times a suspend, with its kprobes and then with call graphs.
# The shared directories do not survive a suspend. So it is a service of the second boot, which
# runs before they are mounted, and the third boot looks at what it has made.
# It suspends to idle: GRUB overwrites what SeaBIOS needs to wake from RAM; see machine/suspend.sh.
# boot: REBOOTS=1 FRESH=1 LIMIT=1200
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs SUSPEND RTC_DRV_CMOS
[ -e "$pm_graph/sleepgraph.py" ] || skip "pm-graph comes from the kernel's source, which is not at hand"
[ -d /run/systemd/system ] || skip "it needs the disk of make test-system"

dir=/var/lib/sleepgraph
if mkdir $dir 2>/dev/null; then
	cp -r "$pm_graph"/{sleepgraph.py,config} $dir
	cat >/etc/systemd/system/sleepgraph.service <<-EOF
		[Unit]
		Before=ftrace-job.service
		ConditionPathExists=!$dir/said
		SuccessAction=reboot-force
		FailureAction=reboot-force
		[Service]
		Type=oneshot
		WorkingDirectory=$dir
		StandardOutput=append:$dir/said
		ExecStart=python3 sleepgraph.py -m freeze -rtcwake 20 -dev -o dev -result dev.result
		ExecStart=python3 sleepgraph.py -m freeze -rtcwake 20 -f -maxdepth 4 -o f -result f.result
	EOF
	systemctl add-wants multi-user.target sleepgraph.service
	sync
	exec systemctl reboot --force --force
fi
cd $dir || fail "no directory"
for how in dev f; do
	grep -qx 'result: pass' $how.result || fail "with -$how: $(cat $how.result; tail said)"
	has "the time to resume" '^resume: [1-9]' $how.result
	has "a device's callback" 'title="[^"]*rtc_cmos.*\([0-9.]+ ms\)' $how/*.html
done
has "its kprobes" ' pm_notifier_call_chain(_robust)?_cal: ' dev/*_ftrace.txt
lacks "its checks" 'Sanity check failed|kprobe.*failed' said
within "call graphs" "$(count '<article id=' f/*.html)" 10 100000
