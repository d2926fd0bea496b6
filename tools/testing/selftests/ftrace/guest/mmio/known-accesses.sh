#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# mmiotrace logs each access of testmmiotrace, or says how many it lost.
# boot: CPUS=2 FRESH=1
# The host's kmmio.c allocates with interrupts off, which PREEMPT_RT forbids.
# excuse-console: hardirqs last disabled at .* register_kmmio_probe
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

grep -qw mmiotrace available_tracers || skip "the kernel lacks CONFIG_MMIOTRACE"

# No device answers there in the test machine.
address=0xd0000000
! grep -q "^ *${address#0x}-" /proc/iomem || skip "$address is in use"
drain() { dd if=trace_pipe of=/tmp/log iflag=nonblock bs=1M status=none 2>/dev/null; }
accesses() { load testmmiotrace mmio_address=$address read_far=0; unload testmmiotrace; }
time='[0-9]+\.[0-9]{6}'

put current_tracer mmiotrace
same "CPUs meanwhile" "$(</sys/devices/system/cpu/online)" 0
put trace_marker one
accesses
load odd_access address=$address
drain

same "the first line" "$(head -n 1 /tmp/log)" 'VERSION 20070824'
same devices "$(count '^PCIDEV [0-9a-f]{4} [0-9a-f]{8}( [0-9a-f]+){15} [^ ]*$' /tmp/log)" \
	"$(find /sys/bus/pci/devices -mindepth 1 | wc -l)"
has "the marker" "^MARK $time one$" /tmp/log
has "the driver's note" "^MARK $time Write test.$" /tmp/log
has "its mapping" "^MAP $time 1 $address 0x[0-9a-f]+ 0x4000 0x0 0$" /tmp/log
has "its end" "^UNMAP $time 1 0x0 0$" /tmp/log
same mappings "$(count ^MAP /tmp/log) $(count ^UNMAP /tmp/log)" '12 12'
for pair in 1:256 2:2048 4:2816; do
	for way in R W; do
		same "$way of width ${pair%:*}" \
			"$(count "^$way ${pair%:*} $time 1 0xd000[0-3]... 0x[0-9a-f]+ 0x0 0$" /tmp/log)" "${pair#*:}"
	done
done
has "the last write" "^W 4 $time 1 0xd0003ffc $(printf 0x%x $((0x3ffc * 212371 + 13))) " /tmp/log
has "an instruction that is not decoded" "^UNKNOWN $time 12 $address 83,08,05 0x0 0$" /tmp/log
lacks "a loss" Lost /tmp/log

# 10240 accesses, 22 lines for mappings and 4 notes.
put buffer_size_kb 16
for overwrite in 1 0; do
	put options/overwrite $overwrite
	fresh
	accesses
	drain
	lacks "a line outside the format" '^CPU' /tmp/log
	same "lines and losses with overwrite=$overwrite" \
		"$(awk '$3 == "Lost" { n += $4; next } !/^(VERSION|PCIDEV)/ { n++ } END { print n }' /tmp/log)" 10266
	has "the loss" '^MARK 0.000000 Lost [0-9]{4,5} events.$' /tmp/log
done

put current_tracer nop
same "CPUs afterwards" "$(</sys/devices/system/cpu/online)" 0-1
