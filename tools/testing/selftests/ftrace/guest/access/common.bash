# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests of who may open what.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# as UID GID COMMAND...: without any capability.
as() { setpriv --reuid "$1" --regid "$2" --clear-groups --inh-caps -all "${@:3}"; }

# files: all but those of most events, which are alike, and two that act on being opened.
files() {
	find . -path '*/events/*' -type d ! -path '*/events/signal*' ! -path '*/events/ftrace/print' \
		! -name ftrace ! -path '*/events/kprobes*' -prune -o \
		-type f ! -name timerlat_fd ! -name free_buffer -printf '%P\n'
}

# opens '<'|'>>' [COMMAND...]: which of the files named on the input open that way, under COMMAND.
opens() {
	# shellcheck disable=SC2016
	"${@:2}" bash -c 'while read -r file; do true '"$1"' "$file" && echo "$file"; done 2>/dev/null; :'
}
