#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random batches of definitions leave dynamic_events as a model predicts.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

[[ -e synthetic_events && -e user_events_data ]] || skip "no CONFIG_SYNTH_EVENTS or CONFIG_USER_EVENTS"
dynamic-model 1 600 || fail "see above"
