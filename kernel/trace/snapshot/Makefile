# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_snapshot_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y				+= api.o boot.o
obj-$(CONFIG_TRACER_SNAPSHOT)	+= files.o
