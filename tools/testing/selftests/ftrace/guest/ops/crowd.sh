#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Tracing works with more combinations of ftrace_ops than get a trampoline, and all
# trampolines are freed afterwards.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

trampolines_at_most() { (($(count '__builtin__ftrace' /proc/kallsyms) <= $1)); }
areas() { count ' pages=' /proc/vmallocinfo; }
areas_at_most() { (($(areas) <= $1)); }

before=$(areas)
load hook_crowd
echo "areas of vmalloc: $before, then $(areas)"
[ "$HOSTTYPE" != x86_64 ] || ! trampolines_at_most 0 || fail "kallsyms lists no trampoline"
hooked >/tmp/hooked
same "traced functions" "$(count '^crowd_' /tmp/hooked)" 2047
within "with a route of their own" "$(count '(tramp|ops): ' /tmp/hooked)" 1 1024
within "with the shared one" "$(count '>(arch_)?ftrace_ops_list_func' /tmp/hooked)" 1023 2046
has "the one with every ftrace_ops" '^crowd_133337 \[hook_crowd\] \(11\) ' /tmp/hooked
unload hook_crowd
same "traced afterwards" "$(hooked)" ""
trampolines_at_most 0 || fail "kallsyms still lists trampolines"
# Each of a thousand trampolines has an area, unless the host has a cache of executable memory.
eventually "trampolines are freed" areas_at_most $((before + 50))
