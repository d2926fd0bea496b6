# SPDX-License-Identifier: GPL-2.0
# Symbols: rb_
# The function tracer writes to the ring buffer, so this code must not be traced.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += api.o api_read.o budget.o consume.o cpu_buffer.o disable.o iterator.o lock.o mmap.o
obj-y += persistent.o read_page.o recover.o resize.o ring_buffer.o snapshot.o stats.o wait.o write.o
