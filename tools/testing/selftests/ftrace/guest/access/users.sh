#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Other users can open nothing. The mount options let a group read, and an owner trace.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/access/common.bash
. "${0%/*}/common.bash"

outsider=(as 1001 1001) member=(as 1002 77) owner=(as 55 1003)

with_mode() { xargs stat -c '%A %n' </tmp/files | sed -n "s/^$1.* //p"; }

outsider_gets_nothing() {
	same "$1: what an outsider reads" "$(opens '<' "${outsider[@]}" </tmp/files)" ""
	same "$1: what an outsider writes" "$(opens '>>' "${outsider[@]}" </tmp/files)" ""
	"${outsider[@]}" mkdir instances/theirs 2>/dev/null && fail "$1: an outsider made an instance"
	"${outsider[@]}" rmdir instances/early 2>/dev/null && fail "$1: an outsider removed an instance"
}

# make NAME: an instance and an event, whose files come later than the mount.
make() {
	mkdir "instances/$1" || fail "cannot make $1"
	[ ! -e kprobe_events ] || add kprobe_events "p:$1 vfs_mkdir"
	files >/tmp/files
}

owners() { sed 'p; s,/[^/]*$,,' /tmp/files | sort -u | xargs stat -c %u:%g | sort -u; }

make early
within "files" "$(wc -l </tmp/files)" 200 10000
outsider_gets_nothing "as mounted"
"${outsider[@]}" ls . 2>/dev/null && fail "an outsider listed tracefs"

mount -o remount,mode=755 . || fail "mode= was refused"
same "the root's mode" "$(stat -c %a .)" 755
outsider_gets_nothing "with mode=755"

mount -o remount,uid=55,gid=77,mode=750 . || fail "uid= and gid= were refused"
make late
same "the owners after a remount" "$(owners)" 55:77
outsider_gets_nothing "with uid= and gid="
same "what the group reads" "$(opens '<' "${member[@]}" </tmp/files)" "$(with_mode ....r)"
same "what the group writes" "$(opens '>>' "${member[@]}" </tmp/files | sed 's,.*/,,' | sort -u | xargs)" \
	"trace_marker trace_marker_raw"
same "what the owner writes" "$(opens '>>' "${owner[@]}" </tmp/files)" "$(with_mode ..w)"

"${owner[@]}" sh -c 'echo 1 >instances/late/events/signal/enable' || fail "the owner cannot trace"
"${member[@]}" sh -c 'echo from the group >instances/late/trace_marker' || fail "the group cannot mark"
same "what the group sees" "$("${member[@]}" grep -c 'from the group' instances/late/trace)" 1

mkdir /tmp/again
mount -t tracefs -o uid=56,gid=78,mode=710 tracefs /tmp/again || fail "a second mount was refused"
same "the root after a mount" "$(stat -c '%a %u:%g' /tmp/again)" "710 56:78"
same "the owners after a mount" "$(owners)" 56:78
same "what the old group reads" "$(opens '<' "${member[@]}" </tmp/files)" ""
