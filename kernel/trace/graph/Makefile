# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
CFLAGS_probe.o += $(CC_FLAGS_FTRACE)

obj-y += discount.o log.o probe.o stack.o tasks.o users.o
