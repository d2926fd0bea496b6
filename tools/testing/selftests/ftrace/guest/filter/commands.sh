#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# traceon, traceoff and stacktrace, with and without counts.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

commands() { grep : set_ftrace_filter | sort | xargs; }
f=check_kill_permission

add set_ftrace_filter $f:traceoff:2
same "listed" "$(commands)" $f:traceoff:count=2
has "the filter itself" '^#### all' set_ftrace_filter
pokes 3
same "off, and only a call that switched is counted" "$(<tracing_on) $(commands)" \
	"0 $f:traceoff:count=1"
put tracing_on 1; pokes 1; put tracing_on 1; pokes 1
same "used up" "$(<tracing_on) $(commands)" "1 $f:traceoff:count=0"
add set_ftrace_filter "!$f:traceoff:0"

put tracing_on 0
add set_ftrace_filter "$f:traceon"
pokes 1
same "on" "$(<tracing_on) $(commands)" "1 $f:traceon:unlimited"
add set_ftrace_filter "!$f:traceon"

add set_ftrace_filter "$f:stacktrace:3 vfs_mkdir:stacktrace:5 vfs_rmdir:stacktrace"
fresh; pokes 5
same "stacks" "$(count "$mine <stack trace>")" 3
same "their first frames" "$(grep -A1 '<stack trace>' trace | count "^ => $f$" -)" 3
listed="$f:stacktrace:count=0 vfs_mkdir:stacktrace:count=5 vfs_rmdir:stacktrace:unlimited"
same "each function has its count" "$(commands)" "$listed"

saved=$(<set_ftrace_filter)
put set_ftrace_filter ''
same "commands outlast the list" "$(commands)" "$listed"
add set_ftrace_filter '!vfs_*:stacktrace'
same "removed by a glob" "$(commands)" $f:stacktrace:count=0
put set_ftrace_filter "$saved"
same "written back" "$(commands)" "$listed"

refused set_ftrace_filter :mod:fuse.ko EINVAL "'fuse.ko' is that of a file"
refused set_ftrace_filter vfs_read:tracoff EINVAL "'tracoff'"
refused set_ftrace_filter vfs_read:traceon:soon EINVAL "'soon'"
refused set_ftrace_filter vfs_read:traceon:-1 EINVAL "'-1'"
refused set_ftrace_filter :traceon EINVAL "'traceon'"
refused set_ftrace_filter '!vfs_read:stacktrace' EINVAL "'vfs_read'"
refused set_ftrace_filter '!vfs_read:traceon' ENODEV "'vfs_read'"
refused set_ftrace_filter 'vfs_read:traceoff !*:stacktrace vfs_raed' EINVAL "'vfs_raed'"

add set_ftrace_filter '!*:stacktrace'
same "traced at the end" "$(hooked)" ""
