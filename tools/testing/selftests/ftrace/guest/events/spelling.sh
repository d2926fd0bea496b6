#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# clang's type tags and function name suffixes do not affect formats, filters or probes.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

fire() { fresh; put /sys/module/spelling/parameters/fire 1; }

load spelling
event=events/spelling/tagged
has "the field" $'\tfield:const char \\* text;' $event/format
has "print fmt" '\(const void \*\)REC->text$' $event/format
same "formats with a type tag" "$(grep -rl --include=format btf_type_tag events)" ""
if [ -e events/syscalls ]; then
	has "a system call's field" $'\tfield:const char \\* filename;' events/syscalls/sys_enter_openat/format
fi

put $event/filter 'text == "wheat"'
put $event/enable 1
fire
same "records that pass a string filter" "$(count ' tagged: ')" 1
put $event/filter 0
put $event/enable 0

put set_ftrace_filter twin
same "a name that is listed" "$(<set_ftrace_filter)" "twin [spelling]"
put set_ftrace_filter promoted
same "the function" "$(<set_ftrace_filter)" "promoted.llvm.123 [spelling]"
refused set_ftrace_filter promoted.llvm EINVAL
put current_tracer function
fire
has "its call" ' promoted\.llvm\.123( \[spelling\])? <-'
put current_tracer nop

[ -e kprobe_events ] || skip "the kernel lacks CONFIG_KPROBE_EVENTS"
put kprobe_events 'p:by_name promoted'
put events/kprobes/by_name/enable 1
fire
has "a kprobe on it" ' by_name: \(promoted\.llvm\.123\+'
put events/kprobes/by_name/enable 0
