# SPDX-License-Identifier: GPL-2.0
# Symbols: probe_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y					+= define.o event.o files.o fire.o format.o print.o symbols.o
obj-y					+= fetch.o parse.o sources.o types.o eprobe.o
obj-$(CONFIG_PROBE_EVENTS_BTF_ARGS)	+= btf.o
obj-$(CONFIG_KPROBE_EVENTS)		+= kprobe.o kprobe_api.o kprobe_place.o
ifdef CONFIG_PERF_EVENTS
obj-$(CONFIG_KPROBE_EVENTS)		+= kprobe_perf.o
endif
obj-$(CONFIG_UPROBE_EVENTS)		+= uprobe.o uprobe_files.o uprobe_paths.o uprobe_perf.o
obj-$(CONFIG_UPROBE_EVENTS)		+= uprobe_traps.o
obj-$(CONFIG_FPROBE_EVENTS)		+= fprobe.o tprobe.o
