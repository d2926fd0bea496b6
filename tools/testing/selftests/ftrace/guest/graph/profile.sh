#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The function profiler.
# boot: CPUS=2
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e function_profile_enabled ] || skip "no CONFIG_FUNCTION_PROFILER"
profile() { put function_profile_enabled 1; "$@"; put function_profile_enabled 0; }
on_both() { call forest 100; (pin 1; call forest 11); }
spins() { call spin 20000; call spin 40000; call spin 60000; }

put set_ftrace_filter 'calls_*'
profile on_both
call forest 1
same header "$(head -n 2 trace_stat/function0)" \
	"  Function                               Hit    Time            Avg             s^2
  --------                               ---    ----            ---             ---"
has "CPU 0" '^  calls_leaf {29}300    [0-9.]+ us +[0-9.]+ us +[0-9.]+ us +$' trace_stat/function0
has "CPU 1" '^  calls_leaf +33 ' trace_stat/function1
tail -n +3 trace_stat/function0 | sort -c -s -k3,3gr || fail "not in order of time"

profile spins
same "figures of the run before" "$(profiled calls_leaf 2)" 0
total=$(profiled calls_spin 3)
within "total time" "$total" 120000 2000000
within average "$(profiled calls_spin 5)" $((total / 3 - 1)) $((total / 3 + 1))
((total > 121000)) || within "variance in us^2" "$(profiled calls_spin 7)" 370000000 430000000

profile call slow 300
within "a caller of a sleep" "$(profiled calls_slow 3)" 300000 3000000
put options/graph-time 0
profile call slow 300
within "its own time" "$(profiled calls_slow 3)" 0 100000
within "the sleep's" "$(profiled calls_nap 3)" 300000 3000000
put options/sleep-time 0
profile call slow 300
within "without sleep-time" "$(profiled calls_nap 3)" 0 100000
put options/sleep-time 1

put tracing_thresh 200000
profile call slow 300
same "above tracing_thresh" "$(awk 'NR > 2 { print $1 }' trace_stat/function* | grep calls_)" calls_nap
refused function_profile_enabled yes EINVAL
