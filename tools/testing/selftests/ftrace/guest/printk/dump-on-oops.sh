#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With ftrace_dump_on_oops, an oops prints the trace of all CPUs.
# boot: APPEND=ftrace_dump_on_oops
# expect-console: BUG: kernel NULL pointer|Oops: |Kernel panic - not syncing: Fatal exception
# expect-console: Dumping ftrace buffer:
# expect-console: bash-[0-9]+ .*tracing_mark_write: from the other CPU
# expect-console: bash-[0-9]+ .*check_kill_permission <-(kill_|group_send_sig_info)
# expect-console: bash-[0-9]+ .*say_oops: last words
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

same "the setting from the command line" "$(</proc/sys/kernel/ftrace_dump_on_oops)" 1
load ftrace_say
put set_ftrace_filter check_kill_permission
put current_tracer function
pin 1
put trace_marker "from the other CPU"
pin 0
pokes 1
put /sys/module/ftrace_say/parameters/say oops
fail "the kernel survived"
