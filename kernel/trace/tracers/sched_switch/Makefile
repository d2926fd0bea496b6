# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_switch_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += sched_switch.o
