#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A CPU that has never been online reads as empty. The readers' budget goes by the CPUs that
# have a buffer, whether they are online or not.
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

put buffer_subbuf_size_kb 4
: >error_log
same "its text" "$(records per_cpu/cpu2/trace)" ""
same "its pages" "$(dd if=per_cpu/cpu2/trace_pipe_raw iflag=nonblock bs=4096 2>&1 | head -n 1)" \
	"$(dd if=per_cpu/cpu1/trace_pipe_raw iflag=nonblock bs=4096 2>&1 | sed 's/cpu1/cpu2/;q')"
same "complaints" "$(<error_log)" ""

head -c 4096 per_cpu/cpu2/trace_pipe_raw >/tmp/page &
waits() { [[ $(</proc/$!/stat) = *'(head) S '* ]]; }
eventually "the reader waits" waits
put /sys/devices/system/cpu/cpu2/online 1
(pin 2; put trace_marker "at last")
wait $!
has "what a waiting reader gets once it has come" "at last" /tmp/page
put /sys/devices/system/cpu/cpu2/online 0
