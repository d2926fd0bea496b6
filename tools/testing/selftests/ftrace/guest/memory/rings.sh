#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Any failed allocation for a buffer setting or an instance gives ENOMEM or is recovered from.
# shellcheck source=tools/testing/selftests/ftrace/guest/memory/common.bash
. "${0%/*}/common.bash"

starved <<'END'
> buffer_size_kb 64
> buffer_size_kb 256 | > buffer_size_kb 64 | buffer_size_kb
> buffer_size_kb 64 | > buffer_size_kb 256 | buffer_size_kb
> snapshot 1 | > snapshot 0 | snapshot
> buffer_size_kb 128 | > buffer_size_kb 64 | buffer_size_kb
> per_cpu/cpu1/buffer_size_kb 32 | > buffer_size_kb 128 | per_cpu/cpu1/buffer_size_kb
> buffer_size_kb 64
> buffer_subbuf_size_kb 16 | > buffer_subbuf_size_kb 4 | buffer_subbuf_size_kb
> buffer_subbuf_size_kb 4
> snapshot 0
> trace_clock mono | > trace_clock local | trace_clock
> tracing_cpumask 1 | > tracing_cpumask 3 | tracing_cpumask
> tracing_cpumask 3
> saved_cmdlines_size 100 | > saved_cmdlines_size 8192 | saved_cmdlines_size
> trace_options record-tgid | > trace_options norecord-tgid | options/record-tgid
> options/userstacktrace 1 | > options/userstacktrace 0 | options/userstacktrace
> options/userstacktrace 0
> set_event_pid 1 2 | > set_event_pid | set_event_pid
>> set_event_pid 30000 | > set_event_pid 1 2 | set_event_pid
> set_ftrace_notrace_pid 1 | > set_ftrace_notrace_pid | set_ftrace_notrace_pid
> set_ftrace_pid tgid:1 | > set_ftrace_pid | set_ftrace_pid
> options/event-fork 1 | > options/event-fork 0 | options/event-fork
> trace_marker hello | | tracing_on
< trace | | tracing_on
< trace_pipe | | tracing_on
< per_cpu/cpu0/trace_pipe_raw | | tracing_on
< saved_cmdlines | | tracing_on
< error_log | | tracing_on
mkdir instances/thin | rmdir instances/thin | instances/thin/tracing_on
> instances/thin/set_event sched_switch
rmdir instances/thin | mkdir instances/thin | instances/thin/tracing_on
END
