# SPDX-License-Identifier: GPL-2.0
# Symbols: hwlat_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
obj-$(CONFIG_HWLAT_TRACER) += files.o hwlat.o
