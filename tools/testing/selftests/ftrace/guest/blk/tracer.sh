#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The blk tracer shows known requests, in each layout and through each part of the filter.
# boot: DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=tools/testing/selftests/ftrace/guest/blk/common.bash
. "${0%/*}/common.bash"

same "before" "$(cat $controls/{enable,act_mask,pid} | xargs)" "0 disabled disabled"
for bad in act_mask=read,wirte pid=me pid=4294967297 enable=yes end_lba=-1; do
	: >error_log
	same "$bad" "$(writes --truncate "$controls/${bad%=*}" "${bad#*=}")" EINVAL
	has "its reason" "blk: error: .*'${bad##*[=,]}'" error_log
done
same "after refusals" "$(<$controls/enable)" 0

put $controls/enable 1
put current_tracer blk
requests
all_requests "text" trace
has "a whole line" "dd-[0-9]+ +\[00.\] .{5} +[0-9.]+: $device +Q  WS 800 \+ 8 \[dd\]$"
has "a completion" " C  RS 3200 \+ 16 \[0\]$"
put options/verbose 1
has "words" " issue  WS 800 \+ 8 "
put options/verbose 0

put options/blk_classic 1
has "the classic heading" '^# DEV   CPU TIMESTAMP     PID ACT FLG$'
has "a classic line" "^$device +[01] +[0-9]+\.[0-9]{9} +[0-9]+  Q  WS 800 \+ 8 \[dd\]$"
put options/blk_classic 0

put options/bin 1
put options/context-info 0
dd if=trace_pipe of=/tmp/binary bs=4096 iflag=nonblock status=none 2>/dev/null
if command -v blkparse >/dev/null; then
	blkparse -i - </tmp/binary >/tmp/parsed
	all_requests "blkparse of trace_pipe" /tmp/parsed
fi
put options/bin 0
put options/context-info 1

fresh
# A newer host does not plug for one direct request, but does for a read through the cache.
dd if=/dev/vda of=/dev/null bs=4096 skip=2000 count=1 status=none
has "an unplug" " U   N \[dd\] 1$"
dd if=/dev/vda of=/dev/null bs=4M count=1 iflag=direct status=none
has "a split" ' X  ( R|RS) 0 / [0-9]+ \[dd\]$'
dd if=/dev/zero of=/dev/vda bs="$(page_kb)K" count=2 conv=fsync status=none
has "a merge" " M  WS $((2 * $(page_kb))) \+ $((2 * $(page_kb))) "
has "a flush" ' D  FN \['
cat /sys/block/vda/serial >/dev/null
# An isolated CPU leaves it to a worker.
has "a passthrough command" ' D   R 20 \[(cat|kworker/.*)\]$'

put $controls/act_mask ' Complete,issue'
same "the mask" "$(<$controls/act_mask)" issue,complete
put $controls/start_lba 816
put $controls/end_lba 3216
fresh
requests
same "categories" "$(records | grep -avc ' [DC] ')" 0
same "sectors" "$(sectors D W) / $(sectors D R)" "$(seq -s ' ' 816 8 872) / 3200 3216"
put $controls/pid 1
fresh
requests
same "another task's" "$(records | wc -l)" 0
same "that pid, in another namespace" "$(unshare -fp cat $controls/pid)" outside
fresh
same "a pid of a namespace" "$(unshare -fp sh -c "echo 1 >$controls/pid; cat $controls/pid
	exec dd if=/dev/vda of=/dev/null bs=8192 skip=200 count=1 iflag=direct status=none")" 1
has "its task's request" "dd-$(<$controls/pid) .* D  RS 3200 "
same "a pid that it lacks" "$(unshare -fp writes --truncate $controls/pid 999)" ESRCH
printf 12 | iconv -t UTF-16LE >/tmp/wide
cat /tmp/wide 2>/dev/null >$controls/pid && fail "UTF-16 was taken"
has "the reason" "blk: error: .*UTF-16" error_log

put $controls/enable 0
fresh
requests
same "after the watch" "$(records | wc -l)" 0
