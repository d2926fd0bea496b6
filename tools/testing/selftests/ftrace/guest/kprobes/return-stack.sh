#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The stack of a return begins at the caller, however deep the exception and the tracer go.
# shellcheck source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

lines=('r:t/x check_kill_permission')
! grep -qF 'f[:[<group>/][<event>]] <func-name>' README || lines+=('f:t/x check_kill_permission%return')
for line in "${lines[@]}"; do
	put dynamic_events "$line"
	put events/t/x/trigger 'stacktrace if common_pid == '$$
	put events/t/x/filter "common_pid == $$"
	put events/t/x/enable 1
	: >trace
	pokes 1
	put events/t/x/enable 0
	put events/t/x/trigger '!stacktrace'
	caller=$(sed -nE 's/.* x: \(([^+]+)\+.* <- .*/\1/p' trace)
	same "the first frame for '$line'" "$(grep -A1 -m1 'stack trace' trace | sed 1d)" " => $caller"
done
