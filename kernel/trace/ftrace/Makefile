# SPDX-License-Identifier: GPL-2.0
# The core of function tracing: the call sites, then the ftrace_ops that attach to them.

obj-y += sites/ ops/
