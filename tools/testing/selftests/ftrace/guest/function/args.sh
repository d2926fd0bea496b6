#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# func-args names each argument, and formats it by its type.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

if [ ! -e /sys/kernel/btf/vmlinux ]; then
	lacks "the options without BTF" args <(ls options)
	skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
fi
pointer='0xffff[0-9a-f]{12}'
put set_ftrace_filter 'vfs_write do_sys_openat2 do_mmap seq_printf schedule vfs_mkdir'
put options/func-args 1
put current_tracer function
printf '%777s' '' >/tmp/args
mkdir -m 751 /tmp/args.d
: "$(</proc/uptime)"
put tracing_on 0

has "pointers and a size" \
	"$mine vfs_write\(file=$pointer, buf=0x[0-9a-f]+, count=0x309, pos=$pointer\) <-ksys_write\$"
has "a negative int" ' do_sys_openat2\(dfd=-100, filename=0x'
has "a short" " vfs_mkdir\(.*, mode=0x1e9[,)].* <-$mkdirat\$"
has "more than six" ' do_mmap\(file=[^,]*(, [a-z_]+=0x[0-9a-f]+){5}, \.\.\.\) <-'
has "any number" " seq_printf\(m=$pointer, f=$pointer, \.\.\.\) <-"
has "none" ' schedule\(\) <-'

# What was recorded stays, and the next record is a plain one.
put options/func-args 0
put tracing_on 1
printf '%778s' '' >/tmp/args
has "an old record" 'count=0x309'
has "a new one" "$mine vfs_write <-ksys_write\$"

# The compiler has changed the parameters of such a copy, so BTF's names would be wrong.
if configured CC_IS_GCC; then
	put set_ftrace_filter '*.isra.*'
	put options/func-args 1
	fresh
	cat /proc/self/maps >/dev/null
	put tracing_on 0
	has "a copy" '\.isra\.[0-9]+\(0x[0-9a-f]+(, 0x[0-9a-f]+){5}\) <-'
	lacks "names in a copy" '\.isra\.[0-9]+\([a-z_]+='
fi
rm -r /tmp/args /tmp/args.d
