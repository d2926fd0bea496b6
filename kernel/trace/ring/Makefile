# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += browse.o budget.o consume.o gate.o lane.o lock.o map.o raw.o ring.o shape.o stats.o
obj-y += salvage.o swap.o vault.o wait.o write.o
obj-y += api.o api_read.o
