# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Finding the manual, and following its tutorial.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

top=${0%/tools/testing/selftests/*}
manual=$top/Documentation/trace
[ -e "$manual/tutorial.rst" ] || skip "the manual is not installed with the tests"

# The tutorial has the names of 6.12's functions.
for_host() {
	old_host && exec cat
	sed "s/do_mkdirat/$mkdirat/; s/do_filp_open/do_file_open/; s/do_rmdir/filename_rmdir/; s/ = -/ ret=-/"
}

# Print the literal blocks of the tutorial's section with the title $1.
blocks_of() {
	awk -v title="$1" '/^=+$/ { inside = last == title } inside && sub(/^  /, ""); { last = $0 }' \
		"$manual/tutorial.rst" | for_host
}

# Take out what changes from run to run: numbers, flags, the marks of long durations, blanks.
plain() {
	sed -E 's/(\[[0-9]{3}\]) [^ ]{5} /\1 /; s/(0x)?[0-9a-f]{16}|0x[0-9a-f]+|[0-9]+/N/g
		s/^ *N\) [-+!#*@$] /N) /; s/N\.N us/N us/; s/[[:space:]]+/ /g; s/^ //; s/ $//'
}

# Each line that the tutorial shows must be among those printed. "..." stands for anything.
compare() {
	local line printed

	printed=$'\n'$(plain </tmp/printed)$'\n'
	while IFS= read -r line; do
		# shellcheck disable=SC2001 # Every character but the dots is escaped for a glob.
		[[ $printed = *$'\n'$(sed 's/[][\\*?()|]/\\&/g; s/ \?\.\.\. \?/*/g' <<<"$line")$'\n'* ]] ||
			fail "'$1' did not print '$line', but:"$'\n'"$(tail -n 40 /tmp/printed)"
	done < <(plain <<<"$2" | grep .)
}

# follow TITLE: run the commands of that section. None may complain, and some must show output.
# All that they print is left in /tmp/answer.
follow() {
	local line command='' shown='' checked=0

	: >/tmp/answer
	while IFS= read -r -u 3 line; do
		if [[ $line != '# '* ]]; then
			[ -z "$command" ] || shown+=$line$'\n'
			continue
		fi
		[ -z "$shown" ] || { compare "$command" "$shown"; checked=1; }
		command=${line#'# '} shown=''
		# Under the kernel's checkers, starting a program can take as long as a sleep of the tutorial.
		# shellcheck disable=SC2016 # eval expands it.
		((slow == 1)) || command=$(sed -E 's/\<(sleep|timeout) ([23])\>/\1 $((\2 * 4))/g' <<<"$command")
		eval "$command" >/tmp/printed 2>/tmp/complaints
		cat /tmp/printed >>/tmp/answer
		same "the complaints of '$command'" "$(</tmp/complaints)" ''
	done 3< <(blocks_of "$1"; echo '# :')
	[ $checked = 1 ] || fail "the section '$1' shows no output"
}
