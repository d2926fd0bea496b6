#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Version 2 of blktrace: its records, a category that version 1 lacks, and that category's letters.
# boot: DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

! old_host || skip "this host's block layer has no BLKTRACESETUP2"
pin 0
zeroes='blkdiscard -fz -o 4096 -l 8192 /dev/vda 2>/dev/null'
both="$zeroes; dd if=/dev/vda of=/dev/null bs=512 skip=9 count=1 iflag=direct status=none"
put current_tracer blk
put events/block/block_bio_queue/enable 1

blktrace2 0 0 "$both" >/tmp/all || fail "cannot trace"
has "a read, queued" '^190001 9 512$' /tmp/all
has "zeroes, queued" '^40001a0001 8 8192$' /tmp/all
has "the tracer's letters" ' Q WZS 8 \+ 16 '
has "the event's" 'block_bio_queue: [0-9,]+ WZS 8 \+ 16 '
blktrace2 $((1 << 22)) 0 "$both" >/tmp/some || fail "cannot trace a category"
has "the category" '^40001a0001 8 8192$' /tmp/some
lacks "another" ' 9 512$' /tmp/some

same "flags" "$(blktrace2 0 1 true 2>&1)" "blktrace2: setup: Invalid argument"
has "the reason" "the flags are '0x1'" error_log
put /sys/block/vda/trace/act_mask read,write-zeroes
same "act_mask" "$(</sys/block/vda/trace/act_mask)" read,write-zeroes
