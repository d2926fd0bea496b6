#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# func-no-repeats folds a run of equal calls into one line and a count, losing none.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

pin 0
put set_ftrace_filter "check_kill_permission ${sys}umask"
put set_ftrace_pid $$
put current_tracer function
put options/func-no-repeats 1
pokes 10
umask 022
pokes 1
umask 022
put options/func-no-repeats 0
pokes 2

same "the folded trace" \
	"$(records | sed -E 's/^[^:]*: (__[a-z]+64_sys_)?([a-z]+)[^ ]* <-[^ ]+/\2/; s/, last_ts: +[0-9]+\.[0-9]{6}//' | tr '\n' '|')" \
	"check|check (repeats: 9)|umask|check|umask|check|check|"

read -r first last folded < <(records | head -n 2 | grep -oE '[0-9]+\.[0-9]{6}' | tr -d . |
	tr '\n' ' ' | awk '{ print $1 + 0, $3 + 0, $2 + 0 }')
within "the time of the last repeat" "$last" "$first" "$folded"

# More repeats than the 16 bits of one record can count.
put options/func-no-repeats 1
fresh
perl -e 'open my $f, ">", "set_ftrace_pid"; print $f "$$\n"; close $f; kill 0, $$ for 1 .. 70000; umask 022'
same "calls in a long run" "$(records | awk '/check_kill/ { n += /repeats/ ? $(NF - 2) : 1 } END { print n }')" 70000
