# SPDX-License-Identifier: GPL-2.0
# Symbols: osnoise_ timerlat_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
obj-$(CONFIG_OSNOISE_TRACER)	+= files.o header.o interference.o osnoise.o session.o
obj-$(CONFIG_TIMERLAT_TRACER)	+= timerlat.o timerlat_files.o
