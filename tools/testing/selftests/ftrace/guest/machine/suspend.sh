#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Suspend to RAM and resume, with every function traced.
# On waking, SeaBIOS reads a note that it has left at the top of the memory, without reserving
# that. If any kernel has used the page, it write-protects its own stack, and hangs.
# boot: REBOOTS=1 DISK=blank APPEND=mem=1000M
# shellcheck source=tools/testing/selftests/ftrace/guest/machine/transition.bash
. "${0%/*}/transition.bash"

needs SUSPEND RTC_DRV_CMOS
if [ "$boot" = 1 ]; then
	has "suspend to RAM" '\[deep\]' /sys/power/mem_sleep
	trace_everything
	go_through "echo +30 >/sys/class/rtc/rtc0/wakealarm && echo mem >/sys/power/state"
fi
check_transition
