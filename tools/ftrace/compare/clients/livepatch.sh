# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The kernel's selftests of live patching, which redirects functions through ftrace.
# They compare the kernel's log with what they expect, debug messages included.

quick=1 has_modules=1 options=(LIVEPATCH DYNAMIC_DEBUG)

prepare() {
	cp -r "$src/tools/testing/selftests/livepatch" tests
	gcc -o tests/test_klp-call_getpid{,.c}
}

# The tests look for the modules beside themselves. BTF would take most of the time.
prepare_for_kernel() {
	local out=$1 src

	src=$(realpath "$out/source")
	rsync -a "$home/tests/" "$2"
	kbuild M="$2/test_modules" CONFIG_DEBUG_INFO_BTF_MODULES= modules
}

run() {
	local test

	cd "$for_kernel" || return
	for test in test-*.sh; do
		KDIR=. "./$test"
		echo $'\n'"$test ended with $?"
	done
}

verdicts() { awk '/^test-.* ended with / { print $4 == 0 ? "PASS" : $4 == 4 ? "SKIP" : "FAIL", $1 }'; }
