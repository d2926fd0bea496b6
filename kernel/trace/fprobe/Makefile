# SPDX-License-Identifier: GPL-2.0
# fprobes, and the return hooks that they share with kretprobe events.
# Symbols: fprobe_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y			+= pool.o
obj-$(CONFIG_FPROBE)	+= fprobe.o
