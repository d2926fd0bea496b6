#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Random writes to the function filters match a model; see programs/filter-model.c.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_ftrace_filter ext4_mkdir
put current_tracer function
filter-model "${SEED:-1}" 150 || fail "the model disagrees"
