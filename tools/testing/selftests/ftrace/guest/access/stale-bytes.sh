#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Raw pages and an ordinary user's perf samples do not leak the memory's earlier contents.
# shellcheck source=tools/testing/selftests/ftrace/guest/access/common.bash
. "${0%/*}/common.bash"

pin 0
stale-bytes ring || fail "raw pages"

# Only a system call's own event happens in the program, and so is sampled without the kernel.
# Debian's default of 3 leaves such a user nothing at all.
paranoid=/proc/sys/kernel/perf_event_paranoid
# shellcheck disable=SC2064
trap "echo $(<$paranoid) >$paranoid" EXIT
put $paranoid 2
stale-bytes perf >/tmp/samples || fail "perf samples"
same "an ordinary user's samples" "$(</tmp/samples)" "\
syscalls/sys_enter_mkdirat 20
syscalls/sys_exit_mkdirat 20
raw_syscalls/sys_enter 0
kmem/kmem_cache_alloc EPERM"
