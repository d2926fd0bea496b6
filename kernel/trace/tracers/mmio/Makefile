# SPDX-License-Identifier: GPL-2.0
# Symbols: mmio_trace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
obj-$(CONFIG_MMIOTRACE) += mmio.o
