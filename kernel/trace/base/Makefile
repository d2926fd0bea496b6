# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_TRACE_CLOCK)	+= clock.o
obj-$(CONFIG_TRACING)		+= encoding.o errors.o names.o pids.o scratch.o seq.o taps.o viewpoint.o
ifeq ($(CONFIG_TRACING)$(CONFIG_KALLSYMS),yy)
obj-$(CONFIG_MODULES)		+= modules.o unloaded.o
endif
ifdef CONFIG_TRACING
obj-$(CONFIG_KALLSYMS)		+= ksyms.o
obj-$(CONFIG_DEBUG_INFO_BTF)	+= btf_index.o
endif
