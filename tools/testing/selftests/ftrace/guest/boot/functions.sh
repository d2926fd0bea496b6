#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Functions, options, clock, size and a snapshot from the kernel command line.
# boot: APPEND="ftrace=function ftrace_filter=do_one_initcall,rest_init,vfs_mkdi*,nonesuch ftrace_notrace=vfs_mkdir trace_options=noirq-info,nofuncgraph-cpu trace_clock=global trace_buf_size=256K ftrace_boot_snapshot"
# expect-console: tracing: ftrace_filter: .nonesuch. matches no function
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "the settings" "$(cat current_tracer options/{irq-info,funcgraph-cpu} | xargs)" "function 0 0"
has "the clock" '\[global\]' trace_clock
within "the size" "$(<per_cpu/cpu1/buffer_size_kb)" 256 $((256 + $(<buffer_subbuf_size_kb)))
has "a call before there were tasks" '<idle>-0 .* rest_init <-start_kernel' snapshot
within "initcalls" "$(count ' do_one_initcall <-' snapshot)" 200 2000
has "the end of the boot" 'Boot snapshot taken'
mkdir /tmp/dir
lacks "ftrace_notrace" vfs_mkdir
