#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random filters keep what C would keep, and a corrupted filter leaves the previous one in force.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load specimen
put events/specimen/numbers/enable 1
put trace_options nocontext-info
refusals=$(taskset -c 0 event-filter-model "${SEED:-1}" 300) || fail "$refusals"
within "spoilt filters that were refused" "$refusals" 150 300
unload specimen
