# SPDX-License-Identifier: GPL-2.0
# Symbols: event_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += boot.o console.o deliver.o emit.o enable.o format.o print.o registry.o removed.o
obj-y += kept_specs.o select.o truncate.o files.o marker.o set_event.o tree.o
obj-y += filter/address.o filter/parse.o filter/run.o trigger/actions.o trigger/trigger.o

obj-$(CONFIG_BLOCK)			+= block.o
obj-$(CONFIG_CGROUPS)			+= cgroups.o
obj-$(CONFIG_PREEMPTIRQ_TRACEPOINTS)	+= irqflags.o
obj-$(CONFIG_TRACE_EVENT_INJECT)	+= inject.o
ifdef CONFIG_BPF_EVENTS
obj-$(CONFIG_DEBUG_INFO_BTF)		+= btf_ids.o
endif
ifdef CONFIG_PERF_EVENTS
obj-y					+= perf/perf.o
obj-$(CONFIG_FUNCTION_TRACER)		+= perf/function.o
endif

obj-$(CONFIG_FTRACE_SYSCALLS)		+= syscalls/

KCOV_INSTRUMENT_irqflags.o := n
