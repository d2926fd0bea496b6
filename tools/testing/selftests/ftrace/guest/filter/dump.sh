#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# dump and cpudump print the ring buffer on the console, once.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

pin 0
for command in dump cpudump; do
	fresh
	put trace_marker "here for $command"
	(pin 1; put trace_marker "elsewhere for $command")
	add set_ftrace_filter check_kill_permission:$command
	pokes 2
	has "used up" ":$command:count=0" set_ftrace_filter
	add set_ftrace_filter "!check_kill_permission:$command"
done

dmesg >/tmp/console
same "dump, this CPU" "$(count ' here for dump' /tmp/console)" 1
same "dump, the other" "$(count 'elsewhere for dump' /tmp/console)" 1
same "cpudump, this CPU" "$(count ' here for cpudump' /tmp/console)" 1
same "cpudump, the other" "$(count 'elsewhere for cpudump' /tmp/console)" 0
