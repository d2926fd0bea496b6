# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The unit tests of libtracefs, from Debian 13's source.

quick=1 origin=("deb-src trixie") sources=(libtraceevent libtracefs) machine=(CPUS=4)
# Some tests repeat themselves for each CPU. With one, the suite takes about half as long.
if [ "$PART" = ci ]; then
	machine=(CPUS=1)
	not_on_stock=(["instance reset"]="it writes a mask of four CPUs"
		["Follow events clear"]="it takes a second CPU's buffer to overflow")
fi

prepare() {
	build_libtracefs test
}

run() {
	# A test counts on lost records, after it has made the buffer of CPU 0 too large for that.
	[ "$(nproc)" = 1 ] || taskset -pc 1-3 $$
	# The first test unmounts tracefs, which the guest's first process keeps busy in its own namespace.
	unshare --mount stdbuf -oL libtracefs/utest/trace-utest
}

verdicts() { cunit_verdicts; }
