#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# README tells of every file at the top level, and of none that is not there.
# shellcheck source=tools/testing/selftests/ftrace/guest/lib.sh
. "${0%/*}/../lib.sh"

text=$(<README)
for file in *; do
	[[ $file = README || $text =~ (^|[[:space:]])$file([[:space:]/,]|$) ]] || fail "README omits $file"
done
while read -r file; do
	[ -e "$file" ] || fail "README tells of $file, which does not exist"
done < <(grep -oE '^  [a-z_]+\b' README)
