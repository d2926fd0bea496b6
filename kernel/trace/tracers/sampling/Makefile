# SPDX-License-Identifier: GPL-2.0
# Symbols: sampling_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_TRACE_SAMPLING) += interruptions.o kthreads.o run.o settings.o
