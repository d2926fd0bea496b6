#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A snapshot keeps the trace so far, of all CPUs or of one, while tracing goes on.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

mark() { taskset -c "$1" sh -c "echo $2 >trace_marker"; }
marks() { records "$1" | sed 's/.*: //' | xargs; }

put snapshot 0
has "at first" '^# \* Snapshot is freed \*$' snapshot
mark 0 a; mark 1 b
put snapshot 1
mark 0 c; mark 1 d
same "all CPUs" "$(marks snapshot)/$(marks trace)" "a b/c d"
same "one CPU's part" "$(marks per_cpu/cpu1/snapshot)" b

put per_cpu/cpu1/snapshot 1
same "one CPU" "$(marks snapshot)" "a d"
put per_cpu/cpu0/snapshot 2
same "one CPU's emptied" "$(marks snapshot)" d
put buffer_size_kb 64
same "after a resize" "$(marks snapshot)" d
put snapshot 2
has "emptied" '^# \* Snapshot is allocated \*$' snapshot

refused per_cpu/cpu0/snapshot 0 EINVAL
refused snapshot now EINVAL
put snapshot 0
has "freed" '^# \* Snapshot is freed \*$' snapshot
