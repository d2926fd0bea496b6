#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# func-args knows a module's functions while it is there, and shows bare registers after.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e options/func-args ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
load probe_target
put set_ftrace_filter probe_target_call
put options/func-args 1
put current_tracer function
put /sys/module/probe_target/parameters/call -3
if [ -e /sys/kernel/btf/probe_target ]; then
	has "by name" ' probe_target_call\(number=-3, sample=0x[0-9a-f]+, text=0x[0-9a-f]+, minus=-[0-9]+, fifth=0x[0-9a-f]{1,2}, sixth=[0-9]+, \.\.\.\) <-'
else
	has "without the module's BTF" ' probe_target_call\(0xfffffffffffffffd(, 0x[0-9a-f]+){5}\) <-'
fi
unload probe_target
has "afterwards" '\(0xfffffffffffffffd(, 0x[0-9a-f]+){5}\) <-'
