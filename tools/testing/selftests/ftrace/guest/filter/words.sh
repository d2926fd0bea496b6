#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# set_ftrace_filter accepts each valid form, and explains why it refuses the others.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

all='#### all functions enabled ####'
shows() { same "$1" "$(sort set_ftrace_filter | xargs)" "$2"; }

same "at first" "$(<set_ftrace_filter)" "$all"
same "notrace at first" "$(<set_ftrace_notrace)" '#### no functions disabled ####'
cat available_filter_functions >/tmp/names

same "awkward text" "$(writes --truncate set_ftrace_filter $'\xef\xbb\xbf vfs_re' \
	$'ad\r\n\r\n# vfs_mkdir\r\nvfs_write # and no more')" ok
shows "awkward text" 'vfs_read vfs_write'
put set_ftrace_filter 'vfs_read [uv]fs_mkdir'
shows "a glob that starts like a module" 'vfs_mkdir vfs_read'
put set_ftrace_filter "$(grep -nx vfs_rmdir /tmp/names | cut -d: -f1)"
shows "a line number" vfs_rmdir
add set_ftrace_filter '!vfs_read'
shows "removing what is not listed" vfs_rmdir
add set_ftrace_filter '!vfs_rm*'
shows "removing the last" "$all"
put set_ftrace_filter '*'
cmp -s <(cat set_ftrace_filter) /tmp/names || fail "'*' is not every function"
put set_ftrace_filter "$all"
shows "the comment written back" "$all"

put set_ftrace_filter vfs_read
put current_tracer function
for word in vfs_raed 'vfs_raed*' 0 99999999 12x '!' vfs_read:mod:; do
	refused set_ftrace_filter "$word" EINVAL
done
refused set_ftrace_filter 'vfs_write vfs_raed' EINVAL "'vfs_raed'"
refused set_ftrace_filter '!vfs_raed' EINVAL "'vfs_raed'"
refused set_ftrace_filter "$(printf 'x%.0s' {1..700})" EINVAL 'longer than'
refused set_ftrace_filter ftrace_stub EINVAL 'no call site'
refused set_ftrace_notrace vfs_read:traceon EINVAL 'only set_ftrace_filter'

if configured CC_IS_GCC; then
	clone=$(awk '/^[a-z_]+\.(isra|constprop)\.0$/' /tmp/names | while read -r name; do
		[ "$(count "^${name%%.*}(\.|$)" /tmp/names)" = 1 ] && echo "$name" && break
	done)
	refused set_ftrace_filter "${clone%%.*}" EINVAL "renamed it to '$clone'"
fi
same "traced after all those refusals" "$(hooked | cut -d' ' -f1,2)" 'vfs_read (1)'
