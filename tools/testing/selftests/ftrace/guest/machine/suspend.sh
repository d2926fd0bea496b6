#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Suspend to RAM and resume, with every function traced.
# boot: REBOOTS=1 DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/machine/transition.bash
. "${0%/*}/transition.bash"

needs SUSPEND RTC_DRV_CMOS
if [ "$boot" = 1 ]; then
	has "suspend to RAM" '\[deep\]' /sys/power/mem_sleep
	trace_everything
	go_through "echo +30 >/sys/class/rtc/rtc0/wakealarm && echo mem >/sys/power/state"
fi
check_transition
