#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The flags column shows softirq context and disabled softirqs, on PREEMPT_RT too.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

put set_event "irq:softirq_entry net:net_dev_queue"
echo >/dev/udp/127.0.0.1/9
put tracing_on 0
has "a softirq" "\] .{2}s.{2} .*softirq_entry: vec=3"
lacks "a softirq that passes for a task" "\] .{2}\..{2} .*softirq_entry:"
has "a task with softirqs off" "-$$ +\[[0-9]+\] b.\..{2} .*net_dev_queue: dev=lo"
