# SPDX-License-Identifier: GPL-2.0
# ftrace_ops: registration, filters, routes, trampolines and direct calls.
# Symbols: ftrace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y			+= dispatch.o filters.o kernel.o register.o route.o trampolines.o
obj-$(CONFIG_MODULES)	+= modules.o
obj-$(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) += direct.o
obj-$(CONFIG_HAVE_SINGLE_FTRACE_DIRECT_OPS) += direct_sites.o hash.o
