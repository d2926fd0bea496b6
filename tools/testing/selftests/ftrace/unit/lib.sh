# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the suites share. They run in their scratch directory.

set -u
tools=$(realpath "$(dirname "$0")/../../../../../ftrace")
cd "$1" || exit
unset LINUX SERIES BUILD_LOCKED CONFIG
failed=0

# file PATH LINE...
file() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

# check NAME GOT WANTED
check() {
	if [ "$2" = "$3" ]; then
		echo "ok $1"
	else
		echo "not ok $1"
		printf 'got: %s\nwanted: %s\n' "$2" "$3" | sed 's/^/# /'
		failed=1
	fi
}

# against_model DIR FILE: run DIR/model.c with that file of kernel/trace, under the sanitizers.
# SEEDS="4 5" picks other random cases.
against_model() {
	local trace=$tools/../../kernel/trace seed

	cc -O2 -g -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
		-I"$1" -I"$trace" -o model "$1/model.c" "$trace/$2" || exit
	for seed in ${SEEDS:-1 2 3}; do
		./model "$seed" || printf 'not '
		echo "ok model-seed-$seed"
	done
}
