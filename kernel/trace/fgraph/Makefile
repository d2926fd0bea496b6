# SPDX-License-Identifier: GPL-2.0
# Symbols: fgraph_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += durations.o log.o overhead_probe.o shadow_stack.o tasks.o users.o

CFLAGS_overhead_probe.o += $(CC_FLAGS_FTRACE)
