# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

# starved: give the steps on standard input to programs/starve.c, which explains them.
# Those for a file that comes with an option are left out without it.
starved() {
	local file absent=()

	for file in hwlat_detector osnoise function_profile_enabled trace_stat/function0 options/funcgraph-errors \
		events/sched/sched_process_fork/inject; do
		[ -e $file ] || absent+=(-e "\,^[<>]* $file,d")
	done
	load starve
	sed -e '' "${absent[@]}" | starve || fail "a failed allocation was mishandled"
	unload starve
}
