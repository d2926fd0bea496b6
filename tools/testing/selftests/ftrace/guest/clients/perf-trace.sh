#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf shows system calls with their own arguments and no others, and filters by their paths.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

# Strings are cut to the 8 KiB that perf takes.
if [ -e "$tracefs/kprobe_events" ]; then
	# shellcheck disable=SC2016
	add "$tracefs/kprobe_events" "p:long do_sys_openat2$(printf ' %s=+0($arg2):ustring' a b c)"
	perf_record -e kprobes:long --filter 'a ~ "/000*"' -- perl -e 'open F, "/" . "0" x 4090'
	run perf script -F trace
	has "long strings" '^\([0-9a-f]+\)( [abc]="/0+\.\.\."){3}$' out
	within "their bytes" "$(wc -c <out)" 8100 8250
fi

old_host || skip "long strings are right; the rest is about a perf that is older than this host"

# perf trace does not sort its samples, and splits a call into two lines if the task migrates in it.
pin 0

# perf 6.12 shows nothing for a buffer that no BPF program has copied.
run perf trace -e write,openat -- "${writer[@]}"
same "writes" "$(count ' write\(fd: 1[^,]*, buf: (0x[0-9a-f]+)?, count: 777\) += 777$' err)" 123

# Without this, perf leaves out an argument that happens to be 0, also one that it made up.
export HOME=$PWD
printf '[trace]\nshow_zeros = yes\n' >.perfconfig
touch one
mover=(mv one two)
at='[a-z]*dfd: CWD' pointer='0x[0-9a-f]+'

run perf trace -e openat,renameat2 -- "${mover[@]}"
within "opens" "$(count ' openat\(' err)" 1 100
same "opens with their own arguments, in: $(<err)" \
	"$(count " openat\($at, filename: ($pointer)?, flags: [A-Z_|]+(, mode: [^,]*)?\) += " err)" \
	"$(count ' openat\(' err)"
has "two paths" " renameat2\($at, oldname: $pointer, $at, newname: $pointer, flags: [A-Z0-9]+\) += 0\$" err

# A sample ends with the arguments: perf would take anything more for strings of its own.
mover=(mv two one)
event=(-e syscalls:sys_enter_renameat2 --filter 'oldname == "two" && newname ~ "o*"')
perf_record "${event[@]}" -- sh -c "${mover[*]}; mv one two"
run perf script -F trace
same "samples that match" "$(wc -l <out)" 1
has "a sample" "^olddfd: $pointer, oldname: $pointer, newdfd: $pointer, newname: $pointer, flags: 0x0*1\$" out
run perf trace -e syscalls:sys_enter_chroot -- perl -e 'chroot "/no/such/dir"'
has "the event itself" 'sys_enter_chroot\((__syscall_nr: [0-9]+, )?filename: ""\)' err
