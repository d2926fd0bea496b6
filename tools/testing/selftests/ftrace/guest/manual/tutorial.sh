#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's commands do what it shows.
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

[ -e options/func-args ] || skip "the kernel lacks CONFIG_DEBUG_INFO_BTF"
only_on x86_64 "functions have other names than in the tutorial"
while read -r -u 4 title; do
	[ "$title" = "What slowed the boot?" ] || follow "$title"
done 4< <(grep -B1 '^==*$' "$manual/tutorial.rst" | grep '?$')
