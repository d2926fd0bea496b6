#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random probe arguments fetch what C would, and corrupted ones are refused with a reason.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

refusals=$(fetch-model "${SEED:-1}" 25) || fail "$refusals"
within "spoilt lines that were refused" "$refusals" 150 299
