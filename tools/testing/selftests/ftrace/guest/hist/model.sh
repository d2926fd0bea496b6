#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random histograms match a model, and corrupted commands are refused or can be removed.
# shellcheck source=tools/testing/selftests/ftrace/guest/hist/common.bash
. "${0%/*}/common.bash"

needs TRACE_EVENT_INJECT

refusals=$(cd $victim && hist-model "${SEED:-1}" 40) || fail "$refusals"
within "spoilt commands that were refused" "$refusals" 200 400
put snapshot 0
