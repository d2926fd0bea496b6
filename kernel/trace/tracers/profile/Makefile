# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_profile_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_FUNCTION_PROFILER) += files.o profile.o
