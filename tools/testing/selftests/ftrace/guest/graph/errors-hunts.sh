#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcgraph-errors finds the kernel function in which a system call's errno originates.
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

[ -e options/funcgraph-errors ] || skip "no CONFIG_FUNCTION_GRAPH_RETVAL"
[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"

# hunt CALL ERRNO BIRTHPLACE COMMAND...: the system call fails once, by one chain of calls.
hunt() {
	fresh
	"${@:4}" 2>/dev/null && fail "${*:4} succeeded"
	put tracing_on 0
	drawn | sed -nE "/^$sys$1\(/,/^\}/p" >/tmp/chain
	same "calls without a callee in ${*:4}" "$(count '\(\);' /tmp/chain)" 1
	has "${*:4}" " ($3)[.a-z0-9]*\(\); /\*$ret-[0-9]+ $2 \*/\$" /tmp/chain
	lacks "another errno in ${*:4}" "$ret" <(grep -v " $2 " /tmp/chain)
}

bind_twice() {
	perl -MSocket -e 'for (1, 2) { socket $s[$_], AF_INET, SOCK_STREAM, 0;
		bind $s[$_], sockaddr_in(7777, INADDR_ANY) or exit 1 }'
}

declare -A number=([x86_64]=258 [aarch64]=34)
mkdir_nowhere() { perl -e 'exit !!syscall 0 + shift, -100, 8, 0' "${number[$HOSTTYPE]}"; }
mkdir_at() { perl -e 'exit !!syscall 0 + shift, -100, $path = shift, 0' "${number[$HOSTTYPE]}" "$1"; }

mkdir /tmp/hunts
put set_ftrace_pid $$
put trace_options 'function-fork funcgraph-errors'
put current_tracer function_graph

hunt mkdirat EEXIST 'filename_create|lookup_one_qstr_excl' mkdir_at /tmp/hunts
hunt mkdirat EFAULT 'getname_flags|do_getname' mkdir_nowhere
hunt mkdirat ENAMETOOLONG simple_lookup mkdir_at "/tmp/$(printf %300s '' | tr ' ' x)"
hunt bind EADDRINUSE inet_csk_get_port bind_twice
hunt '(mount|fsconfig)' EINVAL shmem_parse_one mount -t tmpfs -o size=abc none /tmp/hunts

fresh
: </etc/passwd >/tmp/hunts/file
put tracing_on 0
lacks "calls that succeed" openat

# The system call is the root even where the filter hides it.
put set_ftrace_filter "$mkdirat filename_create vfs_mkdir"
fresh
mkdir /tmp/hunts/{1..20} /tmp/hunts /tmp/hunts/{21..40} 2>/dev/null
put tracing_on 0
same "under a filter" "$(drawn)" "$mkdirat() {
  filename_create(); /*$ret-17 EEXIST */
} /* $mkdirat$ret-17 EEXIST */"

put set_ftrace_filter calls_create
traced attempts 1000
same "a failure in a system call that succeeds" "$(drawn)" ""
