#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Asking for too much memory, at once or bit by bit, is refused and leaves the system usable.
# boot: MEM=384 DISK=blank
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

available() { awk '/^MemAvailable:/ { print $2 }' /proc/meminfo; }
survived() { within "KiB left after $1" "$(available)" 8192 65536; }
event=events/signal/signal_generate

# exhausts FILE FORMAT COUNT REASON: so many lines in one write are too many, and none of them stays.
exhausts() {
	seq -f "$2" "$3" >/tmp/lines
	: >error_log
	! dd if=/tmp/lines of="$1" bs=16M oflag=append conv=notrunc 2>/tmp/said || fail "$1 took all of '$2'"
	has "the errno of $1" 'Cannot allocate memory' /tmp/said
	has "the reason of $1" "$4" error_log
	lacks "$1, afterwards" '^[^#]' "$1"
	survived "$1"
}

put buffer_size_kb 8
kb=$(available)
refused buffer_size_kb $((kb / 2 - 1000)) ENOMEM
refused per_cpu/cpu1/buffer_size_kb $((kb - 2000)) ENOMEM

# One CPU's buffer fits once, and not twice.
put per_cpu/cpu1/buffer_size_kb $((kb / 2))
refused snapshot 1 ENOMEM "second ring"
refused $event/trigger snapshot ENOMEM "second ring"
refused buffer_subbuf_size_kb $((2 * $(<buffer_subbuf_size_kb))) ENOMEM
put buffer_size_kb 8

refused saved_cmdlines_size 32769 EINVAL
refused $event/trigger hist:keys=pid,comm,sig:size=4194304 ENOMEM size=4194304
refused $event/trigger hist:keys=pid:size=4194305 EINVAL
refused kprobe_events "r4097 vfs_read" EINVAL
refused kprobe_events "p vfs_read +0(\$stack):u8[65]" EINVAL
refused kprobe_events "p vfs_read$(printf ' +0(%s):u64[64]' \$stack{,,,,,,})" E2BIG "3072 bytes"
refused synthetic_events "long char text[257]" EINVAL
refused dynamic_events "u:long char[1025] text" EINVAL
refused dynamic_events "u:long struct s a 65535" EINVAL

: >error_log
blktrace -d /dev/vda -D /tmp -b 16384 -n $((kb / 2 / 16384 + 1)) -w 1 >/tmp/said 2>&1
has "the errno of blktrace" 'Cannot allocate memory' /tmp/said
has "blktrace's reason" "no memory for '[0-9]+' buffers" error_log

# A ring buffer takes most, so that the rest is soon gone.
put buffer_size_kb $((($(available) - 24000) * 31 / 64))
: >error_log
! mkdir instances/{1..20} 2>/tmp/said || fail "20 instances fit"
has "the errno of mkdir" 'Cannot allocate memory' /tmp/said
has "the reason of mkdir" "no memory for the instance" error_log
survived mkdir
find instances -mindepth 1 -maxdepth 1 -exec rmdir {} +

exhausts kprobe_events "r4096:r%g vfs_read \$arg1" 200 "memory.* 'vfs_read'|memory is left"
exhausts $event/trigger "hist:keys=pid if pid == %g" 800 "no memory for a table|memory is left"
exhausts synthetic_events "s%g$(printf ' u8 f%d' {1..64})" 6000 "memory is left"
