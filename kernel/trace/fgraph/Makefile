# SPDX-License-Identifier: GPL-2.0
# fgraph: callbacks on function entry and return, by means of a shadow stack.
# Symbols: fgraph_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += durations.o log.o overhead_probe.o shadow_stack.o tasks.o users.o

# The overhead is measured on a function that can itself be traced.
CFLAGS_overhead_probe.o += $(CC_FLAGS_FTRACE)
