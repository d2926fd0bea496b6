# SPDX-License-Identifier: GPL-2.0
# Call sites: their table, their names, patching, and function filters.
# Symbols: ftrace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y			+= filter.o match.o names.o patch.o retire.o set.o table.o words.o
obj-$(CONFIG_MODULES)	+= modules.o
obj-$(CONFIG_TASKS_RCU)	+= holdouts.o
