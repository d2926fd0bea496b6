#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The shell's "read" seeks back after each line. No file makes its text again for that.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

by_lines() { while IFS= read -r line; do echo "$line"; done; }

# If trace started over, the lines that have gone from the ring buffer would shift the rest.
pin 0
put buffer_size_kb 256
for n in {1..2000}; do echo "line $n"; done >trace_marker
put tracing_on 0
cat trace >/tmp/whole
while IFS= read -r line; do
	echo "$line"
	[[ $line != *'line 500' ]] || dd if=per_cpu/cpu0/trace_pipe_raw of=/dev/null bs=4096 count=2 status=none
done <trace >/tmp/lines
cmp /tmp/whole /tmp/lines || fail "trace, line by line, is another text"

# The other files are made by seq_file, whose work the function tracer counts.
put events/sched/sched_process_exit/trigger hist:keys=pid
for n in {1..100}; do (:); done
add events/sched/sched_process_exit/trigger hist:keys=pid:pause
put set_ftrace_notrace 'ext4_[a-f]*'
put set_ftrace_filter 'seq_printf seq_putc seq_write __seq_puts'
put set_ftrace_pid $$
put current_tracer function

# calls COMMAND...: how often it adds to a seq_file.
calls() {
	fresh
	"$@"
	put tracing_on 0
	calls=$(sed -n '/entries-written/ { s,.*/\([0-9]*\) .*,\1,p; q }' trace)
}

at_once() { IFS= read -r -d '' text; printf %s "$text"; }

for file in available_events README set_ftrace_notrace events/sched/sched_process_exit/hist; do
	calls at_once <$file >/tmp/whole
	once=$calls
	within "lines of $file" "$(wc -l </tmp/whole)" 50 10000
	calls by_lines <$file >/tmp/lines
	cmp /tmp/whole /tmp/lines || fail "$file, line by line, is another text"
	within "the work for $file line by line, against $once at once" "$calls" 1 $((2 * once))
done
