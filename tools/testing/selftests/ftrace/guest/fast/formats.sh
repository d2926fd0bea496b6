#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_seq_printf() gives what snprintf() does, for random formats and at the end of its buffer.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load twins
run_case twins formats
