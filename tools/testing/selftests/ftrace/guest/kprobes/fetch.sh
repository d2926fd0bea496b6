#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each source and each type fetches what the function was given.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

load probe_target
case $HOSTTYPE in
x86_64) first=%di ninth='$stack3' ;;
aarch64) first=%x0 ninth='$stack0' ;;
esac

fetches "a=\$arg1 b=$first:u8 c=\$arg4:s32 d=\$arg4:x16 e=\$arg7:u64 f=$ninth:s64" \
	'a=0x7 b=7 c=-100 d=0xff9c e=7 f=9'
fetches '$comm \-3:s8 \0x10 \"a=b:c"' 'arg1="'"$comm"'" arg2=-3 arg3=0x10 arg4="a=b:c"'
fetches 'a=+0($arg2) b=+1($arg2):x8 c=+0(+8($arg2)):u32 d=-0x10(+16(\0)):u8 e=+56($arg2):s16[4]' \
	'a=0x8877665544332211 b=0x22 c=2 d=0 e={1,-2,3,-4}'
fetches 'a=+0($arg3):string b=+0(+16(+8($arg2))):string c=+64($arg2):string d=+24($arg2):string[3]' \
	'a="text" b="second" c="inline" d={"one\x0aline",(fault),""}'
fetches 'a=+0(\8):string b=+0($arg3):ustring c=+u0($arg3):string d=+0(+0($arg2)):string e=\"end"' \
	'a=(fault) b=(fault) c=(fault) d=(fault) e="end"'
fetches 'a=+72($arg2):b3@0/32 b=+72($arg2):b7@3/16 c=$arg1:b2@1/8 d=+0($arg3):char e=+1($arg3):char[2]' \
	"a=5 b=99 c=3 d='t' e={'e','x'}"
fetches 'a=+48($arg2):symbol b=+48($arg2):symstr c=@probe_target_sample+56:u16' \
	'a=probe_target_nest [probe_target] b="probe_target_nest [probe_target]" c=1'

put kprobe_events 'p:x probe_target_call n=$arg1:u8 s=+0($arg3):string a=+0($arg2):s16[2] w=+24($arg2):string[2]'
same "the format" "$(tail -n 7 events/kprobes/x/format | tr '\t' ' ')" "$(cat <<'END'
 field:unsigned long __probe_ip; offset:8; size:8; signed:0;
 field:u8 n; offset:16; size:1; signed:0;
 field:__data_loc char[] s; offset:17; size:4; signed:1;
 field:s16 a[]; offset:21; size:4; signed:1;
 field:__data_loc char[][2] w; offset:25; size:8; signed:1;

print fmt: "(%lx) n=%u s=\"%s\" a={%d,%d} w={\"%s\",\"%s\"}", REC->__probe_ip, REC->n, __get_str(s), REC->a[0], REC->a[1], __get_str(w[0]), __get_str(w[1])
END
)"
put events/kprobes/x/filter 'n > 1 && s == "text"'
put events/kprobes/x/enable 1
put options/stacktrace 1
: >trace
for n in 1 2 3; do target call $n; done
put options/stacktrace 0
put events/kprobes/x/enable 0
same "filtered" "$(count ' x: ') $(xargs <kprobe_profile)" "2 x 3 0"
same "the stack's first frame" "$(grep -A1 -m1 'stack trace' trace | sed 1d)" " => probe_target_call"

# Past the call site of the function tracer: by a breakpoint, and on x86-64 by a jump too.
[ "$HOSTTYPE" = x86_64 ] && offset=5 || offset=8
! configured ARM64_BTI_KERNEL || offset=12
optimized() { grep -q OPTIMIZED /sys/kernel/debug/kprobes/list; }
put kprobe_events "p:x check_kill_permission+$offset"
put events/kprobes/x/enable 1
[ ! -e /proc/sys/debug/kprobes-optimization ] || eventually "the jump" optimized
put options/stacktrace 1
: >trace
pokes 1
put options/stacktrace 0
put events/kprobes/x/enable 0
same "the stack from within" "$(grep -A1 'stack trace' trace | sed 1d)" " => check_kill_permission"
has "the rest of that stack" "=> ${sys}kill"

put kprobe_events 'p:x vfs_write file=$arg1:%pD'
add kprobe_events 'p:y notify_change entry=$arg2:%pd'
put events/kprobes/enable 1
echo >/tmp/probed-file
chmod 600 /tmp/probed-file
put events/kprobes/enable 0
has "a file's name" ' x: .* file="probed-file"$'
has "a dentry's name" ' y: .* entry="probed-file"$'

fetches "$(printf '\\7:u8 %.0s' {1..128})" "$(printf 'arg%d=7\n' {1..128} | xargs)"
: >kprobe_events
unload probe_target
