# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The unit tests of libtracefs, from Debian 13's source.

quick=1 origin=("deb-src trixie") machine=(CPUS=4)
# Some tests repeat themselves for each CPU. With one, the suite takes about half as long.
if [ "$PART" = ci ]; then
	machine=(CPUS=1)
	not_on_stock=(["instance reset"]="it writes a mask of four CPUs"
		["Follow events clear"]="it takes a second CPU's ring to overflow")
fi

prepare() {
	local library

	apt-get -qq "${apt[@]}" source --download-only libtraceevent libtracefs
	for library in libtraceevent libtracefs; do
		mkdir -p $library/lib
		tar -xf "$library"_*.orig.tar.?z -C $library --strip-components=1
	done
	CFLAGS=-O1 make -C libtraceevent -j"$JOBS" libtraceevent.a
	CFLAGS=-O1 make -C libtracefs -j"$JOBS" test TEST_LIBTRACEEVENT=y \
		LIBTRACEEVENT_INCLUDES="-I$home/libtraceevent/include/traceevent" \
		LIBTRACEEVENT_LIBS="$home/libtracefs/lib/libtracefs.a $home/libtraceevent/lib/libtraceevent.a"
}

run() {
	# A test counts on lost records, after it has made the ring of CPU 0 too large for that.
	[ "$(nproc)" = 1 ] || taskset -pc 1-3 $$
	# The first test unmounts tracefs, which the guest's first process keeps busy in its own namespace.
	unshare --mount stdbuf -oL libtracefs/utest/trace-utest
}

# CUnit prints a test's name before it runs and the verdict after, around whatever the test prints.
verdicts() {
	awk '/^  Test: / { test = $0; sub(/^  Test: /, "", test); sub(/ \.\.\..*/, "", test) }
		test != "" && /(passed|FAILED)$/ { print /passed$/ ? "PASS" : "FAIL", test; test = "" }'
}
