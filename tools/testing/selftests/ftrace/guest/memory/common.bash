# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# starved: give the steps on standard input to programs/starve.c, which explains them.
starved() {
	load starve
	starve || fail "a failed allocation was mishandled"
	unload starve
}
