#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Line ends, blanks and a byte-order mark make no difference to any control file.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# variants FILE NEUTRAL VALUE: every variant of VALUE does what the plain line does.
variants() {
	local file=$1 wanted got text

	put "$file" "$2"
	read -r -d '' got <"$file"
	put "$file" "$3"
	read -r -d '' wanted <"$file"
	[ "$got" != "$wanted" ] || fail "'$3' does not change $file"

	for text in "$3" "$3"$'\r\n' "$3"$'\n\n\n' $'\r\n\n'"$3"$'\n' $' \t'"$3"$' \t\n' \
		$'\xef\xbb\xbf'"$3" $'\xef\xbb\xbf '"$3"$' \r\n\r\n'; do
		put "$file" "$2"
		# The shell's printf makes a write of each line, and writes makes one of all.
		printf %s "$text" >"$file" || fail "$file refused ${text@Q}, line by line"
		read -r -d '' got <"$file"
		same "$file after ${text@Q}, line by line" "$got" "$wanted"
		[[ $text = *$'\n'?* ]] || continue
		put "$file" "$2"
		writes --truncate "$file" "$text" >/dev/null || fail "$file refused ${text@Q}"
		read -r -d '' got <"$file"
		same "$file after ${text@Q}" "$got" "$wanted"
	done
	put "$file" "$2"
}

variants set_ftrace_filter '' vfs_read
variants set_ftrace_notrace '' vfs_read
put set_ftrace_filter check_kill_permission
variants current_tracer nop function
variants tracing_on 0 1
variants trace_clock local mono
variants trace_options nosym-addr sym-addr
variants options/sym-addr 0 1
variants tracing_cpumask 3 1
variants buffer_size_kb 7 303
variants per_cpu/cpu1/buffer_size_kb 7 303
variants buffer_percent 50 10
variants saved_cmdlines_size 100 20000
variants set_ftrace_pid '' 1
variants set_ftrace_notrace_pid '' 1
same "complaints" "$(<error_log)" ""
