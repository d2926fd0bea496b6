#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# System call events: arguments, results, and the text of paths.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_event 'sys_enter_kill sys_exit_kill sys_enter_rename* sys_enter_chroot'
kill -CONT 99999 2>/dev/null
has "arguments" "$mine sys_kill\(pid: ${ox}1869f, sig: ${ox}12\)\$"
has "the result" "$mine sys_kill -> 0xfffffffffffffffd\$"

perl -e 'rename "/tmp/no\nsuch", "/tmp/other"; chroot "/" . "x" x 3000'
has "two paths" 'sys_rename(at)?\(.*oldname: [0-9a-fx]+ "/tmp/no\\nsuch", .*newname: [0-9a-fx]+ "/tmp/other"\)$'
has "a path that is cut" 'sys_chroot\(filename: [0-9a-fx]+ "/x+\.\.\."\)$'
old_host || copies=' __oldname_val __newname_val'
same "the declared fields" "$(grep -o '[a-z_]*;.offset' events/syscalls/sys_enter_renameat/format | cut -d';' -f1 | xargs)" \
	"common_type common_flags common_preempt_count common_pid __syscall_nr olddfd oldname newdfd newname${copies:-}"

untouched-path
has "a path in a page that was never touched" 'sys_chroot\(filename: [0-9a-fx]+ "/never/touched"\)$'
has "a bad address" 'sys_chroot\(filename: 1 ""\)$'
