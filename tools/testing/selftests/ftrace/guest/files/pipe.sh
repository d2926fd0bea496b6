#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_pipe blocks, wakes, polls, consumes, and admits one reader.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# Print whether the pipe polls readable within $1 seconds, and what a read then gives.
peek() {
	perl -MFcntl -e 'sysopen F, "trace_pipe", O_RDONLY | O_NONBLOCK or die $!;
		vec($set, fileno F, 1) = 1; $ready = select $set, undef, undef, $ARGV[0];
		print "$ready ", sysread(F, $_, 4096) ? s/.*: |\n//gr : $!{EAGAIN} ? "EAGAIN" : "end"' "$1"
}
asleep() { [[ $(<"/proc/$1/stat") = *") S "* && $(readlink "/proc/$1/fd/"*) = *trace_pipe* ]]; }
delivered() { grep -q "$1" /tmp/pipe; }

put buffer_percent 0
same "polling an empty pipe" "$(peek 0)" "0 EAGAIN"
put trace_marker waiting
same "polling a pipe with a record" "$(peek 0)" "1 waiting"
(sleep 1; put trace_marker late) &
same "a poll that has to wait" "$(peek 20)" "1 late"
wait
put buffer_percent 50

cat trace_pipe >/tmp/pipe &
reader=$!
eventually "the reader sleeps" asleep $reader
put trace_marker first
eventually "one record wakes the reader" delivered first
pin 1
put trace_marker second
eventually "so does one on another CPU" delivered second
same "what was delivered" "$(count "^ +bash$mine tracing_mark_write: (first|second)$" /tmp/pipe)/$(wc -l </tmp/pipe)" 2/2
same "what is left" "$(records)" ""

for file in trace_pipe per_cpu/cpu0/trace_pipe; do
	[[ $(timeout $((5 * slow)) cat "$file" 2>&1) = *busy* ]] || fail "$file admitted a second reader"
done
refused current_tracer function EBUSY
kill $reader
wait $reader
same "a signal ends the wait" $? 143

# Having read something, a reader sees the end once tracing is off and the ring buffer is empty.
for n in {1..200}; do
	put trace_marker "$n"
done
put tracing_on 0
timeout $((20 * slow)) dd if=trace_pipe bs=13 status=none >/tmp/pipe || fail "the pipe did not end"
same "small reads" "$(sed 's/.*: //' /tmp/pipe)" "$(seq 200)"

put tracing_on 1
put trace_marker one
pin 0
put trace_marker zero
put tracing_on 0
same "CPU 1's pipe" "$(timeout $((20 * slow)) sed 's/.*: //' per_cpu/cpu1/trace_pipe)" one
same "what CPU 1's pipe left" "$(records | sed 's/.*: //')" zero
