#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A filter compares a system call's argument by its type, and a task's name as the user sees it.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

kills=events/syscalls/sys_enter_kill exits=events/sched/sched_process_exit
trap 'echo 0 | tee $kills/filter >$exits/filter' EXIT

# kept FILTER: how many of one call for the process group and two for this shell.
kept() {
	put $kills/filter "$1"
	fresh
	kill -0 -- -$$
	pokes 2
	count ' sys_kill\('
}

put $kills/enable 1
same "a negative number" "$(kept "pid == -$$")" 1
same "the same in 32 bits" "$(kept "pid == $((2 ** 32 - $$))")" 1
same "the same in 64 bits" "$(kept "pid == $(printf %#x -$$)")" 1
same "below zero" "$(kept "pid < 0")" 1
same "above" "$(kept "pid > 0")" 2
refused $kills/filter "(pid == 1x)&&sig==0" EINVAL "'1x' is not a number that the signed field 'pid'"

cp /bin/true /tmp/a_very_long_program_name
put $exits/enable 1
for field in comm COMM; do
	put $exits/filter "$field == \"a_very_long_program_name\""
	fresh
	/tmp/a_very_long_program_name
	/bin/true
	same "exits of a task with a long name, by $field" "$(count sched_process_exit:)" 1
done
