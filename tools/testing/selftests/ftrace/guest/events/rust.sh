#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Rust code fires a tracepoint. The host's sample does so once, as it is loaded.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"
needs RUST SAMPLE_RUST_PRINT
! old_host || skip "Rust has no tracepoints in Linux 6.12"

event=events/rust_sample/rust_sample_loaded

load rust_print
has "the event's field" 'field:int magic_number;' $event/format
same "records while the event is off" "$(count rust_sample_loaded)" 0
unload rust_print

mkdir instances/other
put set_event :mod:rust_print
put instances/other/set_event rust_sample_loaded:mod:rust_print
load rust_print
for trace in trace instances/other/trace; do
	same "records in $trace" "$(count '^ *modprobe-[0-9]+ .*: rust_sample_loaded: magic=42$' $trace)" 1
done
unload rust_print
[ ! -e $event ] || fail "the event outlasts its module"
rmdir instances/other
