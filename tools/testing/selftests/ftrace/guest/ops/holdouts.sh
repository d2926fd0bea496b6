#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A task that never sleeps, and that a tick hardly ever finds in user space, does not keep a
# tracer from starting or stopping, or an instance from being removed.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

done=$(mktemp -u)

dd if=/dev/zero of=/dev/null bs=64M &
hog=$!
(
	for tracer in function_graph function function_graph; do
		mkdir instances/held
		put instances/held/set_ftrace_filter check_kill_permission
		put instances/held/options/funcgraph-compensate 1
		put instances/held/current_tracer $tracer
		put instances/held/current_tracer nop
		rmdir instances/held || fail "the instance stays"
	done
	: >"$done"
) &
eventually "the tracers have come and gone" test -e "$done"
kill $hog || fail "the task ended early"
