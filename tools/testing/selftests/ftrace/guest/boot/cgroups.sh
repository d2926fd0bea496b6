#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A trigger from the command line reads common_cgroup before the kernel has set up its cgroups.
# boot: APPEND="trace_trigger=kmalloc.hist:keys=common_cgroup"
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

needs CGROUPS HIST_TRIGGERS
same "the cgroups" "$(awk '/^\{ common_cgroup/ { print $3 }' events/kmem/kmalloc/hist)" 1
