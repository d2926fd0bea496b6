# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The unit tests of trace-cmd, from Debian 13's source, with that release's libraries.

origin=("deb-src trixie") sources=(libtraceevent libtracefs trace-cmd)

prepare() {
	build_libtracefs libtracefs.a
	# Both have a function of this name, which only the shared library hides.
	objcopy --redefine-sym strstrip=tracefs_strstrip libtracefs/lib/libtracefs.a
	CFLAGS=-O2 make -C trace-cmd -j"$JOBS" test NO_PYTHON=1 TEST_LIBTRACEEVENT=y TEST_LIBTRACEFS=y \
		LIBTRACEEVENT_CFLAGS="-I$home/libtraceevent/include/traceevent" LIBTRACEEVENT_LDLAGS="$libraries" \
		LIBTRACEFS_CFLAGS="-I$home/libtracefs/include" LIBTRACEFS_LDLAGS="$libraries"
}

# The tests record into the directory that they run in.
run() { cd /tmp && stdbuf -oL "$OLDPWD/trace-cmd/utest/trace-utest"; }

verdicts() { cunit_verdicts; }
