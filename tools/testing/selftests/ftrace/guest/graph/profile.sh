#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The function profiler counts the calls of each CPU.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

needs FUNCTION_PROFILER
on_both() { call forest 100; (pin 1; call forest 11); }

put set_ftrace_filter 'calls_*'
profile on_both
call forest 1
same header "$(head -n 2 trace_stat/function0)" \
	"  Function                               Hit    Time            Avg             s^2
  --------                               ---    ----            ---             ---"
has "CPU 0" '^  calls_leaf {29}300    [0-9.]+ us +[0-9.]+ us +[0-9.]+ us +$' trace_stat/function0
has "CPU 1" '^  calls_leaf +33 ' trace_stat/function1
tail -n +3 trace_stat/function0 | sort -c -s -k3,3gr || fail "not in order of time"

profile call spin 1
same "figures of the run before" "$(profiled calls_leaf 2)" 0
same "those of this run" "$(profiled calls_spin 2)" 1
refused function_profile_enabled yes EINVAL
