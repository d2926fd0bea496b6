#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module's own ring buffer, written from task, softirq, interrupt and NMI at once.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

modprobe -d "$MODULES" ring_api || fail "$(dmesg | grep ring_api)"
dmesg | grep -o 'ring_api: .*' | tail -n 1
unload ring_api
