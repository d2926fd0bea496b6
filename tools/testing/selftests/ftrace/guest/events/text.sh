#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An event's text: the helpers of TP_printk(), the fields option, and escaping.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load specimen
fire() { printf %s "$2" >/tmp/text; cat /tmp/text >/sys/module/specimen/parameters/"$1"; }
put set_event specimen
put trace_options 'nocontext-info nohash-ptr'

fire helpers 3; fire helpers 6; fire helpers -1; fire texts $'a\nb\e[2K\r'
same "the lines" "$(records)" 'helpers: green one|two {0x3,0xbeef} 03 00 ef be 000012345678abcd
helpers: 0x6 two|0x4 {0x6,0xbeef} 06 00 ef be 000012345678abcd
texts: a\nb\e|a\nb\e[2K\r|a\nb\e[2K\r|a constant of the module|00000000,00000002'
put trace_options hash-ptr
lacks "a hashed pointer" 12345678abcd
has "enums in the format" '\{ 1, "red" \}, \{ 3, "green" \}' events/specimen/helpers/format

: >trace
fire numbers -2
put trace_options fields
same "as fields" "$(records)" "numbers: s1=0xfe (-2) u1=0xfe (254) s2=0xfffe (-2) u2=0xfffe (65534) \
s4=0xfffffffe (-2) u4=0xfffffffe (4294967294) s8=0xfffffffffffffffe (-2) u8=0xfffffffffffffffe (18446744073709551614)"
put trace_options 'nofields context-info raw'
has "raw" "^[0-9]+ [01] [0-9]+ type: $(<events/specimen/numbers/id)\$"
put trace_options 'noraw latency-format'
has "latency format" '^ +cat-[0-9]+ +[01][.a-zA-Z0-9]{5} +[0-9]+us : numbers: value=-2$'
put trace_options 'nolatency-format stacktrace userstacktrace'

: >trace
fire numbers 1
same "the first frame" "$(records | sed -n 3p)" ' => fire_numbers'
has "the user stack" '^ =>  <0000[0-9a-f]{12}>$'
unload specimen
