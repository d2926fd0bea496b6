# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# rtla's tests. Linux 6.12 has none yet, so rtla and its tests come from Debian 13's backports.

origin=("deb trixie" "deb trixie-backports") options=(OSNOISE_TRACER TIMERLAT_TRACER)
machine=(USERLAND="$home/root")

prepare() {
	local version

	unpack_packages root rtla/trixie-backports bash bsdextrautils busybox-static coreutils dash grep \
		libc-bin mawk mount procps sed util-linux
	version=$(dpkg-deb -f "$apt_state"/archives/rtla_*.deb Version)
	apt-get -qq "${apt[@]}" download "linux-source-$(grep -oE '^[0-9]+\.[0-9]+' <<<"$version")=$version"
	dpkg-deb --fsys-tarfile linux-source-*.deb | tar -xO --wildcards '*/linux-source-*.tar.xz' |
		tar -xJ --no-same-owner --strip-components=4 --wildcards '*/tools/tracing/rtla/tests/*'
	rm linux-source-*.deb
	chmod +x tests/*.t
	# The tests take rtla for the parent of what it runs through system(). Only bash makes it so.
	ln -sf bash root/usr/bin/sh
}

run() {
	mount -t cgroup2 cgroup /sys/fs/cgroup
	RTLA=/usr/bin/rtla run_tap tests/*.t
}

verdicts() { tap_verdicts; }
