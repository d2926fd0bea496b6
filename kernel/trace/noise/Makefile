# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_TRACE_NOISE) += crew.o shift.o spans.o text.o
obj-$(CONFIG_HWLAT_TRACER) += hwlat.o
obj-$(CONFIG_OSNOISE_TRACER) += causes.o session.o osnoise.o
obj-$(CONFIG_TIMERLAT_TRACER) += timerlat.o
