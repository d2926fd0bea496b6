# SPDX-License-Identifier: GPL-2.0
# Helpers that depend on no other part of the tracer.
# Symbols: trace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_TRACE_CLOCK)	+= clock.o
ifdef CONFIG_TRACING
obj-y				+= encoding.o error_log.o format.o pid_filter.o pid_list.o
obj-y				+= scratch.o seq.o symbol_cache.o tracepoints.o viewpoint.o
obj-$(CONFIG_CGROUPS)		+= cgroups.o
obj-$(CONFIG_DEBUG_INFO_BTF)	+= btf.o
ifdef CONFIG_KALLSYMS
obj-$(CONFIG_MODULES)		+= modules.o saved_modules.o unloaded_symbols.o
endif
endif
