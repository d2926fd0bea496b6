#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Bootconfig's ftrace.* keys take effect. A bad key is reported by name, and the rest still apply.
# boot: BOOTCONFIG=boot/all.bconf
# expect-console: tracing: ftrace.options: no option is called .nonesuch.
# expect-console: tracing: ftrace.colour: no such key
# expect-console: tracing: ftrace.event.signal.signal_deliver.filter: .
# expect-console: tracing: ftrace.event.sched.nonesuch: no such event
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs BOOTTIME_TRACING
same "complaints" "$(dmesg | grep -c 'tracing: ftrace')" 4
same "settings" "$(cat options/{sym-addr,irq-info} tracing_cpumask | xargs)" "1 0 1"
within "the size" "$(<buffer_size_kb)" 1024 $((1024 + $(<buffer_subbuf_size_kb)))
has "the clock" '\[global\]' trace_clock
has "the snapshot" 'Snapshot is allocated' snapshot
same "events" "$(sort set_event | xargs)" \
	"kprobes:mkdirs signal:signal_deliver signal:signal_generate task:task_rename"
same "the filter" "$(<events/signal/signal_generate/filter)" "sig == 10"
same "the actions" "$(xargs <events/signal/signal_generate/trigger)" \
	"stacktrace:count=2 if sig == 4 traceoff:unlimited if sig == 3"

same "the other probes" "$(grep '^[eft]' dynamic_events | cut -d ' ' -f 1,2 | sed 's/^f[0-9]*/f/' | sort | xargs)" \
	"e:eprobes/forks sched.sched_process_fork f:fprobes/links vfs_symlink%return f:fprobes/whole vfs_link t:tracepoints/renames task_rename"
has "the synthetic event" '^took.u64 us; unsigned long func$' synthetic_events
within "initcalls timed" "$(count '^\{ func: ' events/synthetic/took/hist)" 200 512
has "the handlers" 'onmatch\(initcall.initcall_start\).trace\(took,.us,func\)' \
	events/initcall/initcall_finish/trigger
has "the saved field" 'max: +[0-9]+ +ret: ' events/initcall/initcall_finish/hist
has "the second histogram" 'keys=ret:.* if ret < 0 \[paused\]' events/initcall/initcall_finish/trigger

pin 0
fresh
mkdir -m 700 /tmp/dir
rmdir /tmp/dir
same "both probes" "$(count 'mkdirs: \(vfs_(mk|rm)dir\+')" 2
within "initcalls" "$(count ' do_one_initcall .*<-' instances/calls/trace)" 200 2000
has "a filter's glob" 'vfs_mkdir .*<-' instances/calls/trace
same "notraces" "$(<instances/calls/set_ftrace_notrace)" vfs_mknod
same "the other instance" "$(cat instances/all/{tracing_on,events/enable} | xargs)" "0 1"
