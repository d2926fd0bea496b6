# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_function_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
obj-$(CONFIG_FUNCTION_TRACER) += commands.o files.o filters.o function.o list.o
