#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Tracing a partition records only requests within its sectors, and shows the remapping.
# boot: DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=tools/testing/selftests/ftrace/guest/blk/common.bash
. "${0%/*}/common.bash"

# A table with one partition of 2048 sectors, at sector 2048.
perl -e 'print pack "x450 C x3 V2 x48 n", 0x83, 2048, 2048, 0x55aa' >/dev/vda
partx --update /dev/vda || fail "cannot add a partition"
put /sys/block/vda/vda1/trace/enable 1
same "its sectors" "$(cat $controls/{start,end}_lba | xargs)" "2048 4096"
put current_tracer blk
requests
same "writes before it" "$(sectors Q W)" ""
same "reads within it" "$(sectors Q R)" "$(seq -s ' ' 3200 16 3280)"
dd if=/dev/vda1 of=/dev/null bs=4096 skip=1 count=1 iflag=direct status=none
has "the remap" " A  RS 2056 \+ 8 <- \(${device%,*},1\) 8$"
