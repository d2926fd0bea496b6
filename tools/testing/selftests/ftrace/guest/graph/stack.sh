#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The stack tracer finds the deepest stack and the size of each frame.
# boot: APPEND=randomize_kstack_offset=off
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e stack_trace ] || skip "no CONFIG_STACK_TRACER"
enabled=/proc/sys/kernel/stack_tracer_enabled
measure() { put stack_max_size 0; put $enabled 1; call deep "$1"; put $enabled 0; }
sizes() { awk -v name="$1" '$1 ~ /\)$/ && $4 ~ name { print $3 }' stack_trace; }

put stack_max_size 0
has "the hint" 'Stack tracer disabled' stack_trace
put stack_trace_filter calls_deep
refused stack_trace_filter calls_depe EINVAL

measure 20
shallow=$(<stack_max_size)
measure 60
deep=$(<stack_max_size)
same frames "$(sizes calls_deep | wc -l)" 60
frame=$(sizes calls_deep | tail -n +2 | sort -u)
same "40 more frames" $((deep - shallow)) $((40 * frame))
same "the sum of the sizes" $(($(sizes . | paste -sd+))) "$deep"
has "the first line" "^  0\) +$deep +[0-9]+   calls_deep\+0x" stack_trace
has "the count" "^ {8}Depth    Size   Location    \($(sizes . | wc -l) entries\)$" stack_trace
plain=$(<stack_trace)

call deep 90
same "while it is off" "$(<stack_max_size)" "$deep"
put $enabled 1
call deep 30
put $enabled 0
same "after a shallower call" "$(<stack_trace)" "$plain"

put set_ftrace_filter 'calls_deep vfs_write'
put current_tracer function_graph
measure 60
same "with the returns traced" "$(<stack_trace)" "$plain"
