# SPDX-License-Identifier: GPL-2.0
# Symbols: event_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += copies.o settings.o syscalls.o text.o
