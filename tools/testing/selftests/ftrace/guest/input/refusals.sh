#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A refused write changes nothing, and error_log says why. That includes a write
# through > where an empty file would trace more.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_ftrace_filter check_kill_permission
put set_ftrace_notrace vfs_read
put current_tracer function
put buffer_size_kb 100
put set_ftrace_pid $$
put set_ftrace_notrace_pid 1
pokes 3

refused current_tracer funtion EINVAL
refused current_tracer 'nop nop' EINVAL
refused tracing_on yes EINVAL
refused tracing_on -1 EINVAL
refused trace_clock sundial EINVAL
refused trace_clock 'mono local' EINVAL
refused trace_options no-such-option EINVAL
refused trace_options 'sym-addr bogus' EINVAL bogus
refused options/sym-addr 2 EINVAL
refused options/sym-addr on EINVAL
refused tracing_cpumask xyz EINVAL
refused tracing_cpumask ff EOVERFLOW
refused buffer_percent 101 EINVAL
for file in buffer_size_kb per_cpu/cpu0/buffer_size_kb; do
	refused $file 0 EINVAL
	refused $file lots EINVAL
	refused $file 99999999999 ENOMEM
	refused $file 999999999999999999999 ERANGE
done
refused saved_cmdlines_size 0 EINVAL
refused saved_cmdlines_size 99999999 EINVAL
for file in set_ftrace_pid set_ftrace_notrace_pid; do
	refused $file myself EINVAL
	refused $file '5 -1' EINVAL -1
	refused $file 4194304 EINVAL
done
for file in set_ftrace_filter set_ftrace_notrace; do
	refused $file vfs_raed EINVAL
	refused $file 'vfs_write vfs_raed vfs_open' EINVAL vfs_raed
done
long=$(printf 'x%.0s' {1..20000})
for file in current_tracer trace_options set_ftrace_filter set_ftrace_pid; do
	refused $file "$long" EINVAL xxxxxxxx
done

pokes 4
same "calls across all these refusals" "$(count "$mine check_kill_permission <-")" 7
same "functions patched" "$(hooked | wc -l)" 1

# Without a newline, the fault shows only at close, which must not fail: Perfetto aborts then.
: >error_log
same "a last word that is wrong" "$(writes --truncate set_ftrace_filter vfs_raed)" ok
same "the filter after it" "$(<set_ftrace_filter)" check_kill_permission
has "its reason" "error: .*'vfs_raed'" error_log
same "after a good one" "$(writes --truncate set_ftrace_filter $'vfs_read\nvfs_raed')" ok
same "the filter after those" "$(<set_ftrace_filter)" vfs_read
