# SPDX-License-Identifier: GPL-2.0
# Symbols: synth_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += api.o files.o record.o synth.o
