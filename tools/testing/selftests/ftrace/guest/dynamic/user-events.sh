#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Programs register, write and lose user events, across fork, exec, threads and faults.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[ -e user_events_data ] || skip "no CONFIG_USER_EVENTS"
user-events || fail "see above"
