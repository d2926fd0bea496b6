# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For tests in which somebody hangs, in modules/stall.c, and all others must go on.
# While the host sets a uprobe nothing can fork, so what runs then is started beforehand.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load stall patience=$((20 * slow))
stall=/sys/kernel/debug/stall gate=/sys/module/stall/parameters
fifos=$(mktemp -d)
mkfifo "$fifos"/{never,go}
exec {never}<>"$fifos/never" {go}<>"$fifos/go"
trap 'echo 0 >$gate/shut' EXIT

# As "eventually", without a fork.
soon() {
	local end=$((SECONDS + 10 * slow))

	until "${@:2}"; do
		((SECONDS < end)) || fail "$1: still not so after $((10 * slow)) s"
		read -r -t 0.02 -u "$never"
	done
}

# holds FILE GLOB
holds() {
	local text=

	read -r -d '' text <"$1"
	# shellcheck disable=SC2053
	[[ $text = $2 ]]
}

# waits_in PID FUNCTION
waits_in() { soon "waiting in $2" holds "/proc/$1/stack" "*$2*"; }

use_files() {
	put kprobe_events 'p:others/probe vfs_mkdir'
	put events/others/probe/enable 1
	put trace_marker 'still here'
	holds trace '*still here*' || fail "the marker is not in the trace"
	put events/others/probe/enable 0
	add kprobe_events -:others/probe
}

# shut: from now on the stall hangs its callers.
shut() {
	others=()
	{ read -r -u "$go" && use_files; } &
	others+=($!)
	{ read -r -u "$go" && exec follow $$ events/sched/sched_switch/id; } </dev/null >/dev/null &
	others+=($!)
	{ read -r -u "$go" && exec modprobe --first-time -d "$MODULES" specimen; } &
	others+=($!)
	put $gate/shut 1
}

hangs() { soon "somebody hanging" holds $gate/waiting '[1-9]*'; }

# others_go_on WHAT: tracefs, perf and module loading all work before the stall ends, as it then does.
others_go_on() {
	local pid

	hangs
	printf '\n\n\n' >&"$go"
	for pid in "${others[@]}"; do
		wait "$pid" || fail "$1: another task failed"
	done
	holds $gate/shut Y || fail "$1: others had to wait for it"
	put $gate/shut 0
	unload specimen
}
