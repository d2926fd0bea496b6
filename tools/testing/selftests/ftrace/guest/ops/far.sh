#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module beyond a branch's reach is traced through its veneers, in its init text too.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

only_on aarch64 "a call reaches every module"
! configured LD_IS_LLD || skip "lld puts the module's padding between its code and its veneers"

old_host || skip "this host links the padding of the test's module between its code and its PLT"
load hook_far
unload hook_far

put set_ftrace_filter 'far_init:mod:hook_far'
add set_ftrace_filter 'far_leaf:mod:hook_far'
put current_tracer function_graph
put options/funcgraph-retval 1
load hook_far
has "the init function" '\|  far_init \[hook_far\]\(\) \{$'
has "a call, after its direct call" '\|    far_leaf \[hook_far\]\(\); /\* = 0xc \*/$'
has "the return" '\|  \} /\* far_init \[hook_far\] = 0x0 \*/$'
unload hook_far
same "traced afterwards" "$(hooked)" ""
