#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace shows system calls with their arguments and results.
# shellcheck source=tools/testing/selftests/ftrace/guest/clients/common.bash
. "${0%/*}/common.bash"

run perf trace -e write,openat -- "${writer[@]}"
same "writes" "$(count ' write\(fd: 1[^,]*, buf: 0x[0-9a-f]+, count: 777\) += 777$' err)" 123
has "an open" ' openat\(dfd: CWD, filename: [^)]*\) += [0-9]+' err
