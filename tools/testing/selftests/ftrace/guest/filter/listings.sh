#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The listings of functions agree with each other and with kallsyms, in any size of read.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

cat available_filter_functions >/tmp/names
read -r sites pages _ <dyn_ftrace_total_info
same "sites" "$sites" "$(wc -l </tmp/names)"
within "bytes a site" $((${pages#pages:} * $(<buffer_subbuf_size_kb) * 1024 / sites)) 1 16

cut -d' ' -f2- available_filter_functions_addrs | cmp -s - /tmp/names || fail "names differ"
# A site is at its function's start, or up to two instructions further on.
same "names that kallsyms has elsewhere" "$(awk '
	function digit(at) { return index("0123456789abcdef", substr($1, at, 1)) - 1 }
	{ low = 4096 * digit(13) + 256 * digit(14) + 16 * digit(15) + digit(16) }
	NR == FNR { for (i = 0; i <= 8; i += 4) known[(low + i) % 65536, $3]; next }
	!((low, $2) in known)' /proc/kallsyms available_filter_functions_addrs)" ""

echo 2 >/proc/sys/vm/drop_caches
cmp -s <(cat available_filter_functions) /tmp/names || fail "names differ once their cache was dropped"

put set_ftrace_filter 'vfs_r* :mod:absent vfs_mkdir:traceon:4 vfs_r*:traceon'
same "read by the byte" "$(dd if=set_ftrace_filter bs=1 status=none)" "$(<set_ftrace_filter)"
same "read from the middle" "$(dd if=set_ftrace_filter bs=50 skip=2 status=none)" \
	"$(tail -c +101 <<<"$(<set_ftrace_filter)")"

put current_tracer function
has "one ftrace_ops" '^vfs_mkdir \(1\) .*(tramp|ops): 0x[0-9a-f]+ \(command_hit' enabled_functions
has "two ftrace_ops" '^vfs_read \(2\) ' enabled_functions
put current_tracer nop
put set_ftrace_filter '!*:traceon'
same "traced at the end" "$(hooked)" ""
has "traced once" '^vfs_mkdir \(0\) +$' touched_functions
