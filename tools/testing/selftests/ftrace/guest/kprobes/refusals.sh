#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A line that is refused says why and where, and changes nothing.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

put kprobe_events 'p:old vfs_read a=$arg1:u8'

faulty EINVAL 'p ^no_such_function' "no function 'no_such_function'"
faulty EINVAL 'p ^jiffies_64' "'jiffies_64'"
faulty EINVAL 'p ^0x10' "is not in the code"
faulty EINVAL 'p ^kprobes_inc_nmissed_count' "is blacklisted"
faulty EINVAL 'p ^trace_event_buffer_commit' "is notrace"
faulty EINVAL 'r ^vfs_read+16' "at a function's start"
faulty EINVAL 'p vfs_read^%back' "'%back'"
faulty EINVAL 'r^4097 vfs_read' "from 1 to 4096"
faulty EINVAL 'p^5 vfs_read' "maxactive"
[ "$HOSTTYPE" != x86_64 ] || faulty EILSEQ 'p ^vfs_read+1' "not the start of an instruction"

if configured CC_IS_GCC; then
	clone=$(awk '$2 == "t" { count[$3]++; base = $3; sub(/\..*/, "", base); bases[base]++ }
		     $2 == "T" { bases[$3]++ }
		     END { for (name in count) if (name ~ /^[a-z_]+\.(isra|constprop)\.0$/) {
			base = name; sub(/\..*/, "", base); if (bases[base] == 1) { print name; exit } } }' /proc/kallsyms)
	faulty EINVAL "p ^${clone%%.*}" "renamed it to '$clone'"
fi

shared=$(awk '$2 == "t" && $3 == "m_start" { print "0x" $1 }' /proc/kallsyms)
faulty EINVAL 'p ^m_start' "$(wc -l <<<"$shared") functions are called 'm_start'"
address=$(grep -o '0x[0-9a-f]*' error_log | head -n 1)
[[ $shared = *"$address"* ]] || fail "'$address' is no m_start"
add kprobe_events "p:chosen $address"
has "an address is listed as it can be written" "^p:kprobes/chosen $address\$" kprobe_events

faulty EINVAL 'p vfs_read a=+0(+u8(^%nosuch))' "'nosuch'"
faulty EINVAL 'p vfs_read +0($arg1)^x' "'x' follows"
faulty ENOENT 'p vfs_read a=^@no_such_symbol' "'no_such_symbol'"
faulty EINVAL 'p vfs_read a=$arg1:^string' '+0($arg1):string'
faulty EINVAL 'p vfs_read a=$arg1:^u8[2]' "an array needs an address"
faulty EINVAL 'p vfs_read a=+0($arg1):u8[^65]' "from 1 to 64"
faulty EINVAL 'p vfs_read a=$arg1:^b9@0/8' "b9@0/8"
faulty EINVAL 'p vfs_read ^common_pid=$arg1' "'common_pid' already"
faulty E2BIG "p vfs_read $(printf '\\1 %.0s' {1..128})^\\1" "at most 128"
faulty E2BIG "p vfs_read $(printf '@8:u64[64] %.0s' {1..6})^@8:u8" "3072 bytes"

faulty EEXIST '^r:old vfs_write a=$arg1:u8' "not at returns"
faulty EEXIST 'p:old vfs_write ^a=$arg1:s8' "not argument 1"
faulty EEXIST '^p:old vfs_write' "also record 'a'"
faulty EEXIST '^p:old vfs_read a=$arg1:u8' "this very probe"
faulty EEXIST '^p:sched/sched_switch vfs_read' "already"
: >kprobe_events
