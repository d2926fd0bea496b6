#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# blktrace and blkparse count known requests, and what does not fit is counted as dropped.
# boot: DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=tools/testing/selftests/ftrace/guest/blk/common.bash
. "${0%/*}/common.bash"

command -v blktrace >/dev/null || skip "blktrace is not installed"
dir=/sys/kernel/debug/block/vda
mkdir instances/spy
put instances/spy/events/syscalls/sys_enter_ioctl/filter 'cmd == 0x1274'
put instances/spy/events/syscalls/sys_exit_ioctl/filter 'comm == "blktrace"'
put instances/spy/set_event 'sys_enter_ioctl sys_exit_ioctl'
started() { sed -n '/sys_ioctl(/,$p' instances/spy/trace | grep -q 'sys_ioctl -> 0x0$'; }
stopped() { ! grep -q '^State:.[^T]' /proc/"$tool"/task/*/status; }

# start NAME [OPTION...]: run blktrace as $tool, and wait for its BLKTRACESTART to return.
start() {
	: >instances/spy/trace
	blktrace -d /dev/vda -D /tmp -o "$@" >/tmp/log 2>&1 & tool=$!
	eventually "the start of $1" started
}

start first
! blktrace -d /dev/vda -D /tmp -o second -w 1 >/dev/null 2>&1 || fail "a second trace could start"
has "why not" "blk: error: the disk of 'vda' is traced already" error_log
kill -TERM $tool
wait $tool

start both
put current_tracer blk
requests
echo "a note" >$dir/msg
kill -TERM $tool
wait $tool || fail "blktrace: $(</tmp/log)"
blkparse -D /tmp -i both >/tmp/parsed || fail "blkparse failed"
all_requests blkparse /tmp/parsed
all_requests "the tracer, meanwhile" trace
has "the task's name" ' Q  WS 800 \+ 8 \[dd\]' /tmp/parsed
has "the message" ' m   N a note' /tmp/parsed
has "the message, in the trace" ' m   N a note$'
has "the sum" 'Writes Completed: +10, +40KiB' /tmp/parsed
has "the losses" 'dropped 0' /tmp/log
same "afterwards" "$(<$controls/enable) $(echo $dir/{trace?,msg?,dropped?})" \
	"0 $dir/trace? $dir/msg? $dir/dropped?"

# Two buffers of 1 KiB, which nobody empties, hold 42 records of 48 bytes.
pin 0
start full -b 1 -n 2 -a issue
kill -STOP $tool
eventually "all its threads have stopped" stopped
dd if=/dev/vda of=/dev/null bs=512 count=100 iflag=direct status=none
dropped=$(<$dir/dropped)
kill -CONT $tool
sleep 0.5
kill -TERM $tool
wait $tool
within "dropped" "$dropped" 58 90
same "kept and dropped" $(($(blkparse -D /tmp -i full | grep -ac ' D  RS ') + dropped)) 100
