#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# error_log keeps the newest refusals, three lines each, with a caret under the fault.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "at first" "$(<error_log)" ""
writes --append set_ftrace_filter $'vfs_read vfs_raed\n' >/dev/null
mapfile -t entry <error_log
same "lines in an entry" ${#entry[@]} 3
[[ ${entry[0]} =~ ^\[\ *[0-9]+\.[0-9]{6}\]\ set_ftrace_filter:\ error:\ .*\'vfs_raed\' ]] ||
	fail "the first line is: ${entry[0]}"
same "the command" "${entry[1]}" "  Command: vfs_read vfs_raed"
same "the caret" "${entry[2]}" "                    ^"

: >>error_log
same "after opening to append" "$(wc -l <error_log)" 3
put error_log ''
same "after clearing" "$(<error_log)" ""

writes --append current_tracer $'two\nlines \e[31m' >/dev/null
same "lines for text with control characters" "$(wc -l <error_log)" 3
lacks "an escape sequence" $'\e' error_log

for n in {1..100}; do
	echo "wrong$n" 2>/dev/null >current_tracer
done
same "the newest 32" "$(sed -n 's/^  Command: wrong//p' error_log)" "$(seq 69 100)"
