# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_HIST_TRIGGERS) += actions.o describe.o expr.o fields.o memory.o parse.o variables.o
obj-$(CONFIG_HIST_TRIGGERS) += modules.o order.o run.o sheet.o table.o view.o
