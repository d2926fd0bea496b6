#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# blk_cgroup and blk_cgname show the cgroup of a request.
# boot: DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=tools/testing/selftests/ftrace/guest/blk/common.bash
. "${0%/*}/common.bash"

put $controls/enable 1
put current_tracer blk
[ -e options/blk_cgroup ] || skip "no CONFIG_BLK_CGROUP"
mkdir /tmp/groups
mount -t cgroup2 none /tmp/groups || fail "cannot mount cgroup2"
put /tmp/groups/cgroup.subtree_control +io
mkdir /tmp/groups/mine
put /tmp/groups/mine/cgroup.procs $$
put options/blk_cgroup 1
fresh
requests
has "the group's number" " $(printf %x "$(stat -c %i /tmp/groups/mine)"),0  Q  RS 3200 \+ 16 "
put options/blk_cgname 1
has "its name" " /mine  Q  RS 3200 \+ 16 "
