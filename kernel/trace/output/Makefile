# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_output_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += caches.o context.o dump.o fields.o header.o line.o merge.o printers.o raw.o records.o
obj-$(CONFIG_DEBUG_INFO_BTF) += arguments.o
