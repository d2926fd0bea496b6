# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_remote_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y				+= files.o queue.o read.o remote.o
obj-$(CONFIG_TRACE_REMOTE_TEST)	+= remote_test.o
