#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Definitions are listed, described and refused as they should be, and busy events stay.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[[ -e synthetic_events && -e user_events_data ]] || skip "no CONFIG_SYNTH_EVENTS or CONFIG_USER_EVENTS"

# at FILE TEXT ERRNO WORD: a refusal, whose caret is where TEXT has a ^.
at() {
	local before=${2%%^*}

	refused "$1" "${2/^/}" "$3" "$4"
	same "the caret of '$2'" "$(tail -n 1 error_log)" "$(printf '%*s^' $((11 + ${#before})) '')"
}
layout() { tail -n +9 "events/$1/format" | tr -d '\t' | grep .; }

add synthetic_events 'a u8 n char c[16]; char s[]; unsigned long[] st'
add dynamic_events 'u:b s16 n;char[4] c; __rel_loc char[] s; struct pair p 6'
if old_host; then comma=,; else comma=; fi
same "a synthetic event" "$(layout synthetic/a)" 'field:u8 n;offset:8;size:1;signed:0;
field:char c[];offset:16;size:16;signed:1;
field:__data_loc char[] s;offset:272;size:8;signed:1;
field:__data_loc unsigned long[] st;offset:280;size:8;signed:1;
print fmt: "n=%u'"$comma"' c=%s'"$comma"' s=%s'"$comma"' st=%s", REC->n, REC->c, __get_str(s), __get_stacktrace(st)'
same "a user event" "$(layout user_events/b)" 'field:s16 n;offset:8;size:2;signed:1;
field:char c[];offset:10;size:4;signed:1;
field:__rel_loc char s[];offset:14;size:4;signed:1;
field:struct pair p;offset:18;size:6;signed:1;
print fmt: "n=%d c=%s s=%s p=%llu", REC->n, REC->c, __get_rel_str(s), REC->p'
same "one kind's own file" "$(<synthetic_events)" $'a\tu8 n; char[16] c; char[] s; unsigned long[] st'

at synthetic_events '^x u8' EINVAL 'x u8'
at synthetic_events '^x-y u8 n' EINVAL x-y
at synthetic_events 'x u8 n; ^n8 n' EINVAL n8
at synthetic_events 'x u8 n; char ^n[257]' EINVAL 'char[257]'
at synthetic_events 'x u8 n; u8 ^1n' EINVAL 1n
at synthetic_events 'x u8 n; ^unsigned n' EINVAL unsigned
at synthetic_events "^x $(printf 'u8 f%d;' {0..64})" EINVAL 'more than 64'
at synthetic_events '!^x' ENOENT "'x'"
at dynamic_events '^s:other/x u8 n' EINVAL other/x
at dynamic_events 'u:x u8 n;  ^long m' EINVAL long
at dynamic_events 'u:x ^struct s n 65535' EINVAL 'longer than'
at dynamic_events 'u:x^:flag' EINVAL x:flag
at dynamic_events '^z:x' EINVAL z:x
at dynamic_events '^-x' EINVAL -x
at dynamic_events '-:^sched/sched_switch' ENOENT sched/sched_switch
at dynamic_events '!u:^b s16 other' ENOENT "'b'"

# busy WHY: neither removing "a" nor truncating works, and the log gives the reason.
busy() {
	refused dynamic_events -:a EBUSY "$1"
	(: >synthetic_events) 2>/dev/null && fail "a busy event was truncated away: $1"
}
put events/synthetic/a/enable 1; busy 'is enabled'; put events/synthetic/a/enable 0
mkdir instances/x
put instances/x/set_event synthetic:a; busy 'in an instance'; put instances/x/set_event ''
put events/synthetic/a/trigger traceon; busy trigger; put events/synthetic/a/trigger '!traceon'
put events/signal/signal_deliver/trigger enable_event:synthetic:a:0; busy trigger
put events/signal/signal_deliver/trigger '!enable_event:synthetic:a'

# A refused write takes back its earlier lines, and the event that stays keeps its settings.
put events/synthetic/a/filter 'n > 1'
same "a write with a bad last line" \
	"$(writes --append dynamic_events $'-:a\ns:a u8 other\ns:c u8 n\ns:d u8\n')" EINVAL
same "what is left" "$(cd events/synthetic && echo */ "$(<a/filter)")" "a/ n > 1"

if [ -e events/synthetic/a/inject ]; then
	add synthetic_events 'never_on s8 n; char c[4]'
	put events/synthetic/never_on/inject 'n=-7 c="hi"'
	add synthetic_events '!never_on'
	has "an injected record of a removed event" ': never_on: n=-7 c=hi$'
fi

exec 3<events/synthetic/a/format
put synthetic_events 'a u64 new'
cat <&3 2>/dev/null && fail "a file of a removed event could be read"
has "the new event in an instance" 'u64 new' instances/x/events/synthetic/a/format
has "another kind, after truncating synthetic_events" '^u:b ' dynamic_events
add dynamic_events '!u:b s16 n ; char[4] c;__rel_loc char[] s; struct pair p 6;'
put dynamic_events ''
[[ -e events/synthetic || -e instances/x/events/user_events ]] && fail "a group outlived its events"
rmdir instances/x
