#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a settings file shows can be written back to it, and restores that setting.
# boot: FRESH=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# restores FILE OTHER: save the file, write OTHER, then put the saved text back, in both usual ways.
restores() {
	local saved

	saved=$(<"$1")
	cat "$1" >/tmp/saved
	put "$1" "$2"
	[ "$(<"$1")" != "$saved" ] || fail "'$2' does not change $1"
	cat /tmp/saved >"$1" || fail "$1 refused its own text$(last_error)"
	same "$1 written back by cat" "$(<"$1")" "${3:-$saved}"
	put "$1" "$2"
	put "$1" "$saved"
	same "$1 written back by echo" "$(<"$1")" "${3:-$saved}"
}

# "7 (expanded: 1408)" stands for the ring buffer that the next tracer would get.
saved=$(<buffer_size_kb) usual=1410 small=51
(($(<buffer_subbuf_size_kb) != 64)) || usual=1471 small=127
put buffer_size_kb 100
put buffer_size_kb "$saved"
put set_ftrace_filter check_kill_permission
put current_tracer function
same "the size after writing back '$saved'" "$(<buffer_size_kb)" $usual
put set_ftrace_notrace vfs_write
restores current_tracer nop
restores trace_options func_stack_trace
put current_tracer nop

for size in 7 11 103 1410; do
	put buffer_size_kb $size
	restores buffer_size_kb 500
	restores per_cpu/cpu1/buffer_size_kb 500
done
restores tracing_on 0
restores trace_clock mono
put trace_clock boot
restores trace_clock local
restores trace_options 'sym-addr nooverwrite'
restores options/sym-addr 1
restores tracing_cpumask 1
restores buffer_percent 10
restores saved_cmdlines_size 20000

for file in set_ftrace_pid set_ftrace_notrace_pid; do
	restores $file 7
	put $file '0 1 20'
	restores $file 7
done
for file in set_ftrace_filter set_ftrace_notrace; do
	put $file ''
	restores $file vfs_read
	put $file 'vfs_*'
	restores $file schedule
done

# With unequal sizes the file shows X, which stands for leaving them as they are.
put per_cpu/cpu1/buffer_size_kb 51
put buffer_size_kb "$(<buffer_size_kb)"
same "sizes after writing back X" "$(cat per_cpu/cpu*/buffer_size_kb)" $usual$'\n'$small
