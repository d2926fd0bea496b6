#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's recipe for the origin of an errno finds the function that made it.
# shellcheck source=tools/testing/selftests/ftrace/guest/manual/common.bash
. "${0%/*}/common.bash"

only_on x86_64 "functions have other names than in the tutorial"
needs FUNCTION_GRAPH_RETVAL

follow "Where was this errno born?"
same "the origin" "$(grep -oE '[a-z_]+\(\);' /tmp/answer)" 'shmem_rmdir();'
