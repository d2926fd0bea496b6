# SPDX-License-Identifier: GPL-2.0
# Symbols: hist_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += actions.o describe.o expr.o fields.o file.o memory.o modules.o parse.o report.o
obj-y += run.o table.o trigger.o variables.o view.o
