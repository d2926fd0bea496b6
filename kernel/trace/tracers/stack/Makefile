# SPDX-License-Identifier: GPL-2.0
# Symbols: stack_tracer_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_STACK_TRACER) += files.o stack.o
