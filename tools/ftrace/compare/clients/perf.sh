# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# perf's tests of tracepoints, probes and ftrace. They are a part of Debian 13's perf,
# which is that of Linux 6.12.

origin=("deb trixie") machine=(USERLAND="$home/root" MEM=2048)
not_on_stock=(
	["User space counter reading of instructions"]="an emulated CPU has no counters"
	["User space counter reading of cycles"]="an emulated CPU has no counters"
	["Parsing of aliased events from sysfs"]="an emulated CPU has no counters"
	["Probe SDT events"]="Debian's perf is built without them"
	["probe libc's inet_pton & backtrace it with ping"]="the guest has no IPv6"
)

prepare() {
	unpack_packages root linux-perf bash binutils busybox-static coreutils dash diffutils findutils gcc \
		grep iputils-ping libc-bin libc6-dev mawk mount procps sed util-linux
}

run() {
	local chosen='openat|tracepoint|probe|ftrace|perf trace|sched_switch|SDT|mmap interface|event definition'
	local number

	# There perf finds vmlinux, and from there the sources that its debug information names.
	cd "$kernel" || return
	for number in $(perf test list 2>&1 | awk -v chosen="$chosen" '$0 ~ chosen { print int($1) }' | uniq); do
		perf test -v "$number" || [ $? -lt 128 ] || return
	done
}

verdicts() {
	sed -nE 's/^ *[0-9.]+: (.*[^ ]) +: (Ok|Skip|FAILED).*/\2 \1/p' | sed 's/^Ok/PASS/; s/^Skip/SKIP/; s/^FAILED/FAIL/'
}
