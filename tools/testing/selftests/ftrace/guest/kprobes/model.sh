#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random arguments fetch what C would, and spoilt ones are explained.
# shellcheck disable=SC2016 source=tools/testing/selftests/ftrace/guest/kprobes/common.bash
. "${0%/*}/common.bash"

refusals=$(fetch-model "${SEED:-1}" 25) || fail "$refusals"
within "spoilt lines that were refused" "$refusals" 150 299
