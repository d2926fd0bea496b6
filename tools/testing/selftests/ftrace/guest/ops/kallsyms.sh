#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A trampoline leaves kallsyms with the write that releases it. trace-cmd fails if it leaves later.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

only_on x86_64 "all sites share their trampolines"
trampolines() { count '__builtin__ftrace' /proc/kallsyms; }

before=$(trampolines)
put set_ftrace_filter check_kill_permission
for tracer in function function_graph; do
	put current_tracer $tracer
	within "trampolines under $tracer" "$(trampolines)" $((before + 1)) $((before + 2))
	put current_tracer nop
	same "trampolines just after $tracer" "$(trampolines)" "$before"
done
