#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The readers' budget goes by the CPUs that have a ring, whether they are online or not.
# boot: CPUS=3 APPEND="maxcpus=2 lpj=8000000" FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

readers() (
	for ((n = 0; n < 100; n++)); do
		# shellcheck disable=SC2034
		{ exec {fd}<trace; } 2>/dev/null || break
	done
	echo $n
)

# Each takes 96 KiB and two sub-buffers, of 20 MiB.
put buffer_subbuf_size_kb 512
same "readers, with a CPU that has never been online" "$(readers)" 18
put /sys/devices/system/cpu/cpu1/online 0
same "readers, with another gone offline" "$(readers)" 18
put /sys/devices/system/cpu/cpu1/online 1
