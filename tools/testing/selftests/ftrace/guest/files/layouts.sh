#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each output format option prints the same records in the form that parsers expect.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# with OPTION: print the trace into /tmp/text with that option.
with() {
	local before

	before=$(<"options/${1#no}")
	put trace_options "$1"
	cat trace >/tmp/text
	put "options/${1#no}" "$before"
}
line() { has "$1" "$2" /tmp/text; }

pin 0
put set_ftrace_filter check_kill_permission
put current_tracer function
put options/record-tgid 1
sleep 0.01
pokes 1
put trace_marker hi
put options/record-tgid 0
address=$(awk '$2 == "check_kill_permission" { print $1 }' available_filter_functions_addrs)
hex='[0-9a-f]+' call="check_kill_permission <-$poker$"

with noprint-parent
line noprint-parent "$mine check_kill_permission$"
with sym-offset
line sym-offset "$mine check_kill_permission\+0x[048]/0x$hex <-$poker\+0x$hex/0x$hex$"
with sym-addr
line sym-addr "$mine check_kill_permission <$address> <-$poker <$hex>$"
with raw
line raw "^$$ 0 [0-9]+ $address $hex$"
line "raw marker" "^$$ 0 [0-9]+ # $hex hi$"
with hex
line hex "^$(printf %08x $$) 00000000 [0-9a-f]{16} $address [0-9a-f]{16} $"
with bin
same bin "$(tail -c +"$(($(head -n 12 /tmp/text | wc -c) + 1))" /tmp/text | od -An -N24 -tx8 -w24 | cut -d ' ' -f 2,4)" \
	"$(printf %016x $$) $address"
with nocontext-info
same nocontext-info "$(sed 's/<-.*//' /tmp/text)" $'# tracer: function\n#\ncheck_kill_permission \ntracing_mark_write: hi'
with noirq-info
line noirq-info "^ {12}bash-$(printf %-7d $$) \[000\]  [ 0-9]{5}\.[0-9]{6}: $call"
line "noirq-info header" '^#           TASK-PID     CPU#     TIMESTAMP  FUNCTION$'
with record-tgid
line record-tgid "^ {12}bash-$(printf '%-7d \\(%7d\\)' $$ $$) \[000\] "
line "record-tgid header" '^#           TASK-PID       TGID    CPU#  \|{5}  TIMESTAMP  FUNCTION$'
with printk-msg-only
line printk-msg-only '^hi$'
line "printk-msg-only leaves other lines" "$mine $call"

with latency-format
line "latency title" "^# function latency trace v1\.1\.5 on $(uname -r)$"
line "latency summary" '^# latency: 0 us, #2/2, CPU#0 \| \(M:(preempt|preempt_rt|desktop|server|[A-Z][A-Za-z_()]+) VP:0, KP:0, SP:0 HP:0 #P:2\)$'
line "latency line" "^    bash-$(printf %-7d $$)   0[^ ]{5} +[0-9]+us[ +!#*@\$]: $call"
put options/latency-format 1
with verbose
line verbose "^ {12}bash $(printf %7d $$)   0 [0-9]+ [0-9a-f]{8} 00000000 \[[0-9a-f]{8}\] [0-9.]+ms \(\+[0-9.]+ms\): $call"
