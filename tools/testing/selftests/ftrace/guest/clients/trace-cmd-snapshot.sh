#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace-cmd takes, shows and frees a snapshot.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

put "$tracefs/trace_marker" before
run trace-cmd snapshot -s
put "$tracefs/trace_marker" after

run trace-cmd snapshot
has "the snapshot" "$mine tracing_mark_write: before$" out
lacks "the snapshot" ': after$' out
same "what is left in the live buffer" "$(grep -o 'mark_write: .*' "$tracefs/trace")" "mark_write: after"

run trace-cmd snapshot -f
has "the freed snapshot" 'Snapshot is freed' "$tracefs/snapshot"
