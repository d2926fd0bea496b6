# SPDX-License-Identifier: GPL-2.0
# Symbols: blk_trace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_BLK_DEV_IO_TRACE) += attach.o channel.o ioctl.o probes.o sysfs.o tracer.o
