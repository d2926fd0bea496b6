#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Removing 100 probes of a kind costs at most 10 times what removing one does.
# boot: COUNT=1
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e uprobe_events ] || skip "the kernel lacks CONFIG_UPROBE_EVENTS"
read -r greet _ < <(probed offsets)
mapfile -t functions < <(cut -d ' ' -f 1 available_filter_functions | grep -E '^ext4_[a-z0-9_]+$' | sort | uniq -u)
mapfile -t points < <(ls -d events/ext4/ext4_*)

u() { echo "p:many/u$1 $PROGRAMS/probed:$greet"; }
f() { echo "f:many/f$1 ${functions[$1]}%return"; }
t() { echo "t:many/t$1 ${points[$1]##*/}"; }

# removal KIND COUNT: the guest's microseconds, which are instructions and waits.
removal() {
	local i start

	for ((i = 0; i < $2; i++)); do $1 $i; done >/tmp/lines
	cat /tmp/lines >dynamic_events || fail "$1 was refused$(last_error)"
	put events/many/enable 1
	start=${EPOCHREALTIME/./}
	put events/many/enable 0
	: >dynamic_events
	echo $((${EPOCHREALTIME/./} - start))
	same "probes left" "$(<dynamic_events)$(hooked)" ""
}

kinds=(u)
! grep -qF '<tracepoint>' README || kinds+=(f t)
for kind in "${kinds[@]}"; do
	one=$(removal "$kind" 1) many=$(removal "$kind" 100)
	echo "$kind: one in $one us, 100 in $many us"
	within "removing 100 of kind $kind" "$many" 0 $(((slow > 1 ? 20 : 10) * one))
done
