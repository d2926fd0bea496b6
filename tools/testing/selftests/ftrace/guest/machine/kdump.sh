#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# After a panic, ftrace-vmcore in the crash kernel makes of /proc/vmcore what "trace" showed,
# and the same of the file that kdump-tools would save. This test runs again in that kernel.
# PREEMPT_RT starts it before the panic's message has reached the console.
# boot: MEM=1280 KASLR=1 APPEND=crashkernel=640M
# expect-console: Kernel panic - not syncing: cut short inside a record|Command line: elfcorehdr=
# shellcheck source=tools/testing/selftests/ftrace/guest/machine/crash.bash
. "${0%/*}/crash.bash"

needs CRASH_DUMP PROC_VMCORE KEXEC_FILE DEBUG_INFO
vmlinux=$MODULES/../vmlinux

if [ ! -e /proc/vmcore ]; then
	[ -e "$vmlinux" ] || skip "there is no vmlinux beside the modules"
	for program in kexec makedumpfile drgn; do
		command -v $program >/dev/null || skip "$program is not installed"
	done
	kexec --kexec-file-syscall --load-panic "$IMAGE" --initrd="$INITRD" \
		--append="$(sed 's/crashkernel=[^ ]*//' /proc/cmdline) nr_cpus=1 reset_devices irqpoll" ||
		fail "cannot load the crash kernel"
	trace_and_crash /run/share/before
	fail "it did not crash"
fi

cd /run/share || fail "no shared directory"
ftrace-vmcore -k "$vmlinux" /proc/vmcore >text 2>said || fail "ftrace-vmcore: $(<said)"
same "its warnings" "$(<said)" \
	"ftrace-vmcore: last: CPU 0: it stopped in the middle of a write; unfinished records: 1"
python3 "${0%/*}/crash-compare.py" before text trace.dat || fail "the traces differ"

makedumpfile -F -c -d 31 /proc/vmcore >saved 2>said || fail "makedumpfile: $(<said)"
ftrace-vmcore -k "$vmlinux" -n -o saved.dat saved 2>said || fail "of the saved dump: $(<said)"
cmp trace.dat saved.dat || fail "the saved dump gives another trace: $(<said)"
