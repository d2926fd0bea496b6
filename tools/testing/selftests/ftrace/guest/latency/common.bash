# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For tests of the wakeup tracers, which need a task that is alone in its class.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# The class, the command that runs a task in it, and how the trace shows that task's priority.
# On PREEMPT_RT the kernel's own threads are real-time tasks.
if configured PREEMPT_RT; then
	class=dl urgently=(chrt -d -T 80000000 -P 100000000 0) priority=255 policy='policy:6 rt_prio:0'
else
	class=rt urgently=(chrt -f 42) priority=' 57' policy='policy:1 rt_prio:42'
fi

# The detector of soft lockups wakes migration/N every few seconds, which may be the worst case.
if configured SOFTLOCKUP_DETECTOR; then
	watching=$(</proc/sys/kernel/soft_watchdog)
	trap 'echo "$watching" >/proc/sys/kernel/soft_watchdog' EXIT
	put /proc/sys/kernel/soft_watchdog 0
fi
