#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Kernel addresses appear only in files that other users cannot read, and %p is hashed.
# shellcheck source=tools/testing/selftests/ftrace/guest/access/common.bash
. "${0%/*}/common.bash"

kernel_address='fff[0-9a-f]{13}'

put events/kmem/kfree/filter "common_pid == $$ && ptr != 0"
put events/kmem/kfree/enable 1
: <README
put events/kmem/kfree/enable 0
put events/kmem/kfree/filter 0
has "an event with a pointer" 'kfree: .* ptr='
lacks "a hashed pointer" "$kernel_address"
put options/hash-ptr 0
has "the pointer itself" "ptr=$kernel_address"

put set_ftrace_filter vfs_mkdir
put current_tracer function
if [ -e kprobe_events ]; then
	address=$(awk '$3 == "vfs_rmdir" { print $1 }' /proc/kallsyms)
	put kprobe_events "p 0x$address"
	put events/kprobes/enable 1
	has "the probe's place" " 0x$address$" kprobe_events
	ls events/kprobes >/tmp/names
	has "the probe's name" '^p_0x[0-9a-f]{16}$' /tmp/names
	lacks "a name that anyone may list" "$kernel_address" /tmp/names
fi

same "the modes of files with addresses" \
	"$(stat -c %a available_filter_functions_addrs enabled_functions printk_formats \
		per_cpu/cpu0/trace_pipe_raw | sort -u)" 440
as 1001 1001 cat /proc/kallsyms >/tmp/symbols
has "an outsider's symbols" ' vfs_mkdir$' /tmp/symbols
lacks "an outsider's symbols, with trampolines among them" "$kernel_address" /tmp/symbols
