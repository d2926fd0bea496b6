# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_branch_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
obj-$(CONFIG_TRACE_BRANCH_PROFILING) += branch.o files.o
