#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A process whose address space is locked blocks only the task that enables or disables
# its user event. It blocks no fork or exit.
# shellcheck source=tools/testing/selftests/ftrace/guest/locks/common.bash
. "${0%/*}/common.bash"

[ -e user_events_data ] || skip "no CONFIG_USER_EVENTS"
coproc announce 'brief u32 n'
bit() { read -r -u "${COPROC[0]}" got; same "$1" "$got" "$2"; }
bit "the bit at first" 0

shut
echo $stall/lock >&"${COPROC[1]}"
hangs
put events/user_events/brief/enable 1 &
waits_in $! update_after_lock
same "the bit of a program that comes and goes meanwhile" "$(announce 'brief u32 n' </dev/null)" 1
others_go_on "switching a user event"
wait $! || fail "the enabling failed"
read -r -u "${COPROC[0]}"
echo >&"${COPROC[1]}"
bit "the bit once the switch is over" 1
put events/user_events/brief/enable 0
# It has a file of the module open until it has ended.
kill "$COPROC_PID"
wait
unload stall
