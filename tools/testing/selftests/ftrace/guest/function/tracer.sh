#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The function tracer records each call once, with its caller, and nop records none.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

has "function is offered" '(^| )function( |$)' available_tracers
has "nop comes last" '(^| )nop$' available_tracers
same "the tracer at boot" "$(<current_tracer)" nop

put set_ftrace_filter check_kill_permission
put current_tracer function
same "current_tracer" "$(<current_tracer)" function
pokes 37
has "the header's name" '^# tracer: function$'
has "the header's counts" "^# entries-in-buffer/entries-written: 37/37   #P:$(nproc)$"
same "calls" "$(count "^ {12}bash$mine check_kill_permission <-$poker$")" 37

put current_tracer function
same "records after naming the same tracer again" "$(records | wc -l)" 37

put current_tracer nop
same "records after a change of tracer" "$(records)" ""
same "functions still patched" "$(hooked)" ""
pokes 3
same "records under nop" "$(records)" ""
