# SPDX-License-Identifier: GPL-2.0
# Symbols: user_event_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += enablers.o files.o format.o user.o write.o
