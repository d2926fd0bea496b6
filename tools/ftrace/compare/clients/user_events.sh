# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The kernel's selftests of user events.

quick=1 options=(USER_EVENTS)

prepare() { build_selftests user_events; }
run() { run_tap ./{abi,dyn,ftrace,perf}_test; }
verdicts() { tap_verdicts; }
