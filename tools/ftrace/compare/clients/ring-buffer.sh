# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The kernel's selftests of the mapped ring buffer.

quick=1 options=(TRACER_SNAPSHOT)

prepare() { build_selftests ring-buffer; }
run() { run_tap ./map_test; }
verdicts() { tap_verdicts; }
