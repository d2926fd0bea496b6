#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The graph settings of the kernel command line.
# boot: APPEND="ftrace=function_duration tracing_thresh=7 ftrace_graph_filter=vfs_rename,path_mount ftrace_graph_notrace=kern_path ftrace_graph_max_depth=2"
# shellcheck source=tools/testing/selftests/ftrace/guest/graph/common.bash
. "${0%/*}/common.bash"

same tracer "$(<current_tracer)" function_duration
same set_graph_notrace "$(<set_graph_notrace)" kern_path
has header '^# tracing_thresh=7$'
has "the first mounts" ' us \|  path_mount$'
has "what they called" ' us \|    [a-z_]'
lacks "a third level" ' us \|      '
within "the quickest call" "$(took . | sort -n | head -n 1)" 7000 1000000000
