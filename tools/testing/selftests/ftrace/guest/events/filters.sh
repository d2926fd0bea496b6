#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Filters on text, addresses, CPUs and the generic fields, and what they refuse.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

load specimen
event=events/specimen/texts
pin 1
put $event/enable 1

# keeps FILTER TEXT...: of the four texts, these are the ones kept.
keeps() {
	local text

	put $event/filter "$1"
	same "the filter shown" "$(<$event/filter)" "$1"
	: >trace
	for text in ab abcd abcde xbcd; do printf %s $text >/sys/module/specimen/parameters/texts; done
	same "$1" "$(records | cut -d'|' -f2 | xargs)" "${*:2}"
}
all=(ab abcd abcde xbcd)

keeps 'dynamic == "abcd"' abcd
keeps "relative != 'abcd'" ab abcde xbcd
keeps 'full == "abcd"' abcd abcde
keeps 'dynamic ~ "*cd" && relative ~ "[a-c]?*"' abcd
keeps 'dynamic ~ "!ab*"' xbcd
keeps 'pointer ~ "a constant*"' "${all[@]}"
keeps 'pointer.ustring ~ "*"'
keeps 'caller.function == kstrtoint' "${all[@]}"
keeps 'caller.function == vfs_read || caller.function != kstrtoint'
keeps 'cpus & CPUS{0-1} && cpus == CPUS{1} && cpus != CPUS{0,1}' "${all[@]}"
keeps 'cpus & CPUS{0}'
keeps 'CPU == 1 && common_cpu & CPUS{1} && cpu != CPUS{0-1}' "${all[@]}"
keeps 'CPU & CPUS{0}'
keeps "COMM == \"bash\" && common_pid == $$" "${all[@]}"
keeps "common_pid != $$"
keeps "$(printf '!(%.0s' {1..64})full == \"ab\"$(printf ')%.0s' {1..64})" ab

# Only x86 can tell whether the user memory that is mapped is the task's own.
if [ "$HOSTTYPE" = x86_64 ]; then
	put $event/filter 'pointer.ustring ~ "*"'
	: >trace
	put /sys/module/specimen/parameters/lent 1
	same "who reads a task's text" "$(records | grep -o ' dynamic=[a-z]*' | xargs)" dynamic=owner
	has "a pointer to user space, which printing must not follow" ' pointer=\(0x00007[0-9a-f]+\) '
fi

put $event/filter 'dynamic == "ab"'
refused $event/filter 'nofield == 1' EINVAL nofield
same "the caret" "$(tail -n 1 error_log)" "$(printf '%20s' ^)"
refused $event/filter 'dynamic == ab' EINVAL "needs quotes"
refused $event/filter 'dynamic < "a"' EINVAL "'<'"
refused $event/filter 'caller == -1' EINVAL "'-1'"
refused $event/filter 'caller.function == vfs_raed' EINVAL vfs_raed
refused $event/filter 'cpus & CPUS{9999}' EINVAL 9999
refused $event/filter '(caller == 1' EINVAL "never closed"
refused $event/filter 'caller == 1)' EINVAL "closes nothing"
refused $event/filter 'caller == 1 &&' EINVAL "ends where"
refused $event/filter "$(printf '(%.0s' {1..65})caller == 1" EINVAL "64 deep"
: >trace
printf ab >/sys/module/specimen/parameters/texts
printf cd >/sys/module/specimen/parameters/texts
same "records after the refusals" "$(count texts:)" 1

put events/specimen/filter 's4 > 5'
same "a system's filter" "$(cat events/specimen/{,numbers/,texts/}filter)" $'s4 > 5\ns4 > 5\ndynamic == "ab"'
refused events/specimen/filter 'nofield == 1' EINVAL nofield
put events/specimen/filter 0
same "after 0" "$(cat events/specimen/*/filter | sort -u)" none

put events/syscalls/sys_enter_chdir/filter 'filename.ustring == "/tmp"'
put events/syscalls/sys_enter_chdir/enable 1
(cd /usr && cd /tmp) || fail "no /tmp"
same "a string in user space" "$(count 'sys_chdir\(')" 1
put events/syscalls/sys_enter_chdir/filter 0
unload specimen
