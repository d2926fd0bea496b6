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
	module=$(modinfo -b "$MODULES" -n alarm_clock) || fail "nothing would wake the guest"
	cp -r "$pm_graph"/{sleepgraph.py,config} "$module" $dir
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
		ExecStartPre=insmod ${module##*/}
		ExecStart=-python3 sleepgraph.py -m freeze -rtcwake off -dev -o dev -result dev.result
		ExecStart=-python3 sleepgraph.py -m freeze -rtcwake off -f -maxdepth 4 -o f -result f.result
	EOF
	systemctl add-wants multi-user.target sleepgraph.service
	sync
	exec systemctl reboot --force --force
fi
cd $dir || fail "no directory"
# An emulated CPU has no idle state that stops timekeeping, so no kernel has those two phases.
verdict=$'result: fail\nerror: test did not enter freeze (S2idle) power mode'
same "missing phases" "$(sed -n 's/.*phase "\(.*\)" is missing.*/\1/p' said | sort -u | xargs)" 'resume_machine suspend_machine'
for how in dev f; do
	same "with -$how, $(tail said)" "$(grep -E '^(result|error):' $how.result)" "$verdict"
	has "the time to resume" '^resume: [1-9]' $how.result
	has "a device's callback" 'title="[^"]*rtc_cmos.*\([0-9.]+ ms\)' $how/*.html
done
has "its kprobes" ' pm_notifier_call_chain(_robust)?_cal: ' dev/*_ftrace.txt
lacks "its checks" 'Sanity check failed|kprobe.*failed' said
within "call graphs" "$(count '<article id=' f/*.html)" 10 100000
