#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# More combinations of hooks than get a trampoline, and all trampolines freed afterwards.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

trampolines_at_most() { (($(count '__builtin__ftrace' /proc/kallsyms) <= $1)); }

load hook_crowd
[ "$HOSTTYPE" != x86_64 ] || ! trampolines_at_most 0 || fail "kallsyms lists no trampoline"
hooked >/tmp/hooked
same "hooked functions" "$(count '^crowd_' /tmp/hooked)" 2047
within "with a route of their own" "$(count '(tramp|ops): ' /tmp/hooked)" 1 1024
within "with the shared one" "$(count '>(arch_)?ftrace_ops_list_func' /tmp/hooked)" 1023 2046
has "the one with every hook" '^crowd_133337 \[hook_crowd\] \(11\) ' /tmp/hooked
unload hook_crowd
same "hooked afterwards" "$(hooked)" ""
eventually "trampolines are freed" trampolines_at_most 0
