#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kernel that boots under lockdown has no tracing files, and starts no tracer or probe.
# boot: APPEND="lockdown=confidentiality kprobe_event=p,vfs_mkdir ftrace=function_graph"
# shellcheck source=tools/testing/selftests/ftrace/guest/access/common.bash
. "${0%/*}/common.bash"

dmesg | grep -q 'Kernel is locked down' || skip "no CONFIG_SECURITY_LOCKDOWN_LSM"
same "what tracefs holds" "$(find . -mindepth 1)" ""
mkdir instances instances/a 2>/dev/null && fail "an instance was made"
dmesg >/tmp/log
has "the reason" 'tracing: the kernel is locked down' /tmp/log
has "the probe" 'kprobe_event: .*lockdown forbids' /tmp/log
has "the tracer" 'tracing: ftrace: the kernel is locked down' /tmp/log
