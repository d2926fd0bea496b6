#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A filter takes an errno by name, in a signed field and in a register.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs SYMBOLIC_ERRNAME KPROBE_EVENTS
# One mkdir succeeds, two fail with EEXIST and four with ENOENT.
kept() {
	put "$event/filter" "$1"
	fresh
	mkdir /tmp/errno /tmp/errno{,} /tmp/absent/{a,b,c,d} 2>/dev/null
	put tracing_on 0
	rmdir /tmp/errno
	same "$1" "$(records | wc -l)" "$2"
}

event=events/syscalls/sys_exit_mkdir
[ "$HOSTTYPE" = x86_64 ] || event+='at'
put "$event/enable" 1
kept 'ret == -EEXIST' 2
kept 'ret != -EEXIST' 5
kept '(ret==-ENOENT)||ret==-EEXIST' 6
kept 'ret < -ENOENT' 2
refused "$event/filter" 'ret == EEXIST' EINVAL 'write -EEXIST'
kept 'ret == -EWOULDBLOCK || ret == -ERESTARTSYS' 0
refused "$event/filter" 'ret == -EEXISTS' EINVAL "'-EEXISTS'"
refused "$event/filter" 'ret == -E' EINVAL "'-E'"
put "$event/filter" 0
put "$event/enable" 0

event=events/kprobes/made
add dynamic_events "r:made $mkdirat ret=\$retval:x64"
put "$event/enable" 1
kept 'ret == -EEXIST' 2
put "$event/enable" 0
