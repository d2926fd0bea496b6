#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# BPF programs work with every kind of probe, while the graph tracer traces the same functions.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs BPF_EVENTS

same "a raw tracepoint" "$(bpf-count raw sys_enter)" 25
if configured FPROBE; then
	same "kprobe_multi" "$(bpf-count entry "${sys}kill" check_kill_permission)" 50
	same "its returns" "$(bpf-count return check_kill_permission)" 25
	same "an unknown function" "$(bpf-count entry no_such_function 2>&1)" \
		"bpf-count: BPF_LINK_CREATE: No such process"
fi

pmus=/sys/bus/event_source/devices
# The host enables the event from a work item, which a first program may outrun.
bpf-count pmu "$(<$pmus/kprobe/type)" check_kill_permission 0 >/dev/null
eventually "loading has switched the event on" grep -q bpf_trace_printk "$tracefs/set_event"
: >"$tracefs/trace"
same "a kprobe, when asked" "$(bpf-count pmu "$(<$pmus/kprobe/type)" check_kill_permission 0)" \
	"2 check_kill_permission 0 0"
same "bpf_trace_printk" "$(count 'bpf-count-.* bpf_trace_printk: hi$' "$tracefs/trace")" 25
same "a uprobe, when asked" "$(bpf-count pmu "$(<$pmus/uprobe/type)" "$PROGRAMS/probed" 4096)" \
	"4 $PROGRAMS/probed 4096 0"
same "one with a semaphore" "$(bpf-count pmu "$(<$pmus/uprobe/type)" "$PROGRAMS/probed" 4096 8192)" \
	"4 $PROGRAMS/probed 4096 8192 0"

command -v bpftrace >/dev/null || skip "no bpftrace"
[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
# Newer versions set uprobes only in the command's own process.
echo "${writer[*]}; exec probed greet 40 >/dev/null" >work
put "$tracefs/set_ftrace_filter" write_null
put "$tracefs/current_tracer" function_graph
run bpftrace -c "/bin/sh work" -e "
	tracepoint:syscalls:sys_enter_write /comm == \"dd\"/ { @syscall[args->count] = count(); }
	tracepoint:syscalls:sys_enter_openat /comm == \"dd\"/ { @opened[(int32)args->dfd, str(args->filename)] = max(args->mode); }
	tracepoint:raw_syscalls:sys_exit /args->ret == 777/ { @tracepoint = count(); }
	kprobe:write_null { @kprobe[arg2] = count(); }
	kretprobe:write_null { @kretprobe[retval] = count(); }
	kfunc:write_null { @kfunc[args->count] = count(); }
	kretfunc:write_null { @kretfunc[retval] = count(); }
	uprobe:$PROGRAMS/probed:greet { @uprobe[str(arg1)] = sum(arg0); }
	uretprobe:$PROGRAMS/probed:greet { @uretprobe = sum(retval); }"
for kind in syscall kprobe kretprobe kfunc kretfunc; do
	has $kind "^@$kind\[777\]: 123$" out
done
has "the arguments around a path" '^@opened\[-100, /dev/null\]: 438$' out
has "reads and writes" '^@tracepoint: 246$' out
has "a uprobe" '^@uprobe\[hello\]: 820$' out
has "a uretprobe" '^@uretprobe: 1640$' out
same "the graph tracer" "$(count 'write_null\(\);' "$tracefs/trace")" 124
put "$tracefs/current_tracer" nop
same "functions left traced" "$(hooked)" ""
