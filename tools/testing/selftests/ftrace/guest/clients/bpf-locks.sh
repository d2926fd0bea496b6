#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Running a BPF program takes locks. A program on the locks' own events does not recurse.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

needs BPF_EVENTS LOCKDEP
command -v bpftrace >/dev/null || skip "no bpftrace"

# A hit that finds no scratch space counts as dropped here, although the filter keeps none.
put "$tracefs/events/lock/lock_acquire/filter" 'flags == 12345'
put "$tracefs/events/lock/lock_acquire/enable" 1
run bpftrace -e 'tracepoint:lock:lock_acquire, tracepoint:lock:lock_release { @hits = count(); }' -c /usr/bin/true
put "$tracefs/events/lock/lock_acquire/enable" 0
has "the program's count" '^@hits: [1-9]' out
same "dropped hits" "$(awk '/^dropped/ { sum += $NF } END { print sum }' "$tracefs"/per_cpu/cpu*/stats)" 0
