# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For the suites that try the scripts of tools/ftrace on toys, in their scratch directory.

set -u
tools=$(realpath "$(dirname "$0")/../../../../../ftrace")
cd "$1" || exit
unset LINUX SERIES BUILD_LOCKED CONFIG
failed=0

# file PATH LINE...
file() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

# check NAME GOT WANTED
check() {
	if [ "$2" = "$3" ]; then
		echo "ok $1"
	else
		echo "not ok $1"
		printf 'got: %s\nwanted: %s\n' "$2" "$3" | sed 's/^/# /'
		failed=1
	fi
}
