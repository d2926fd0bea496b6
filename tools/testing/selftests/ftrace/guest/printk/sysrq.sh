#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# SysRq-z prints the trace of all CPUs to the console, and consumes it.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

dump() {
	dmesg -C
	put /proc/sysrq-trigger z
	dmesg -t >/tmp/dump
}

dump
has "an empty dump" '^   \(ftrace buffer empty\)$' /tmp/dump

put tracing_on 1
for n in 0 1 2 3; do
	pin $((n % 2))
	put trace_marker "word $n"
done
dump
has "the title" '^Dumping ftrace buffer:$' /tmp/dump
same "the records, in order" "$(sed -n "s/^ *bash-$$ .*tracing_mark_write: word //p" /tmp/dump)" "$(seq 0 3)"
same "what is left" "$(records)" ""

put tracing_on 1
put trace_marker again
has "recording after a dump" ': again$'
