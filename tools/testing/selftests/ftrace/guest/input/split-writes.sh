#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Property: a list means the same however it is formatted and split into writes.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load ftrace_say
names=(vfs_read vfs_readv vfs_readlink vfs_write vfs_writev schedule schedule_timeout
	'say_kinds [ftrace_say]')
seed=${SEED:-1}

split_writes set_ftrace_filter "$seed" 300 anywhere "${names[@]}" || fail "see above"
split_writes set_ftrace_notrace $((seed + 1)) 100 anywhere "${names[@]}" || fail "see above"
split_writes set_ftrace_pid $((seed + 2)) 100 between 1 12 123 1234 23 40000 || fail "see above"
split_writes trace_options $((seed + 3)) 300 switches sym-addr sym-offset raw hex verbose block ||
	fail "see above"
