#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# bcc's tools, which compile the format files into structures and parse trace_pipe.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs BPF_EVENTS
command -v funccount-bpfcc >/dev/null || skip "bpfcc-tools is not installed"
[ -e "/lib/modules/$(uname -r)/build/include" ] || skip "the kernel's headers are not installed"

# during READY TOOL...: write and poke once the tool has printed READY, and then interrupt it.
during() {
	set -m
	PYTHONUNBUFFERED=1 "${@:2}" >out 2>err &
	set +m
	until grep -qs "$1" out; do
		kill -0 $! 2>/dev/null || fail "'${*:2}' has ended: $(tail -n 5 err)"
		sleep 1
	done
	"${writer[@]}"
	pokes 17
	sleep 2
	kill -INT $!
	wait $!
}

run tplist-bpfcc -v syscalls:sys_enter_openat
has "tplist" '^ +const char \* filename;$' out

during Tracing funccount-bpfcc -p $$ 'check_kill_perm*'
has "funccount" "check_kill_permission'? +(1[89]|2[0-9])$" out

during FUNC trace-bpfcc 't:syscalls:sys_enter_openat (args->mode == 0666) "%d %d", args->dfd, args->mode'
has "trace" ' dd +sys_enter_openat +-100 438$' out

run python3 - "${writer[@]}" <<'END'
import subprocess, sys
from bcc import BPF
bpf = BPF(text='''
#include <linux/ptrace.h>
int kprobe__write_null(struct pt_regs *ctx, void *file, void *from, size_t count)
{
	if (count == 777)
		bpf_trace_printk("%d\\n", count);
	return 0;
}''')
subprocess.run(sys.argv[1:], check=True)
print(sum(int(bpf.trace_fields()[5]) for _ in range(123)))
END
same "numbers through trace_pipe" "$(<out)" $((123 * 777))
same "functions left traced" "$(hooked)" ""
