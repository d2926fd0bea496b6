#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's recipes for waits, latencies and chosen tasks find what they set up.
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

only_on x86_64 "functions have other names than in the tutorial"
needs CGROUPS FPROBE_EVENTS HIST_TRIGGERS

# A first start of these programs is slow, and would shift one against the other.
timeout 60 taskset -c 1 sha1sum /dev/null >/dev/null
dd if=/dev/null status=none
follow "Was it working or waiting?"
read -r cpu runnable < <(sed -n 's/.* cpu=\([0-9]*\).* runnable=\([0-9]*\).*/\1 \2/p' /tmp/answer | sort -rn)
within "the wait beside one other task, in percent" $((100 * runnable / (cpu + runnable))) 30 70

# A sleep may end late, but never early.
follow "How long does this function take?"
same "sleeps of more than 0.13 s" "$(awk -F '[ ^]+' '/^\{ ns/ && $5 >= 28 { n += $NF } END { print n }' /tmp/answer)" 4
has "the long one" '2\^3[01] \} hitcount: +1$' /tmp/answer

follow "What happened before the slow call?"
same "sleeps in the snapshot and in the trace" "$(count ' nap: ' snapshot) $(count ' nap: ' trace)" "2 1"
within "the last of the snapshot, in ms" $(($(sed -n '$s/.* ns=//p' /tmp/answer) / 1000000)) 800 $((2000 * slow))

follow "What does this command do?"
same "programs and directories" "$(count sched_process_exec /tmp/answer) $(count sys_mkdir /tmp/answer)" "2 1"

follow "What does this container do?"
same "directories" "$(count sys_mkdir /tmp/answer)" 1
put reset 1
rmdir /sys/fs/cgroup/web
