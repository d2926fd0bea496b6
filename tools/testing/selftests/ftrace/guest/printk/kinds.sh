#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_printk() and trace_puts() print what they were given, also once their module is gone.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

say() { put /sys/module/ftrace_say/parameters/say "$1"; }
messages() { records | sed -E 's/^[^:]*: [^:]*: //; /^pointers/s/ .* / ADDRESS /'; }
wanted=$'no arguments
numbers -1 2 0x10000000000    42|z  |%
string before bef
pointers ADDRESS 10.0.0.1
put "as" it\tis
made at run time 7
made at run time %d'

load ftrace_say
say kinds
same "the messages" "$(messages)" "$wanted"
same "lines that name their function" "$(count "$mine say_kinds: ")" 7
has "a symbol argument" 'pointers say_kinds \[ftrace_say\] '
has "a format" '^0x[0-9a-f]{16} : "string %s %\.3s\\n"$' printk_formats
has "a format with escapes" '^0x[0-9a-f]{16} : "put \\"as\\" it\\tis\\n"$' printk_formats

unload ftrace_say
same "the messages after unloading" "$(messages)" "$wanted"
load ftrace_say
same "copies of a format after loading again" "$(count 'string %s %' printk_formats)" 1

put options/printk-msg-only 1
has "printk-msg-only" '^string before bef$'
has "printk-msg-only, without arguments" '^no arguments$'
put options/printk-msg-only 0

: >trace
put options/trace_printk 0
say kinds
same "records under notrace_printk" "$(records)" ""
