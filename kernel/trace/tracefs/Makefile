# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += control.o draft.o explain.o list.o seek.o tree.o
obj-y += buffers.o marker.o options.o pids.o read_text.o reset.o tasks.o tracers.o
obj-$(CONFIG_TRACER_MAX_TRACE) += latency.o
obj-y += event_files.o event_lists.o event_tree.o
obj-$(CONFIG_DYNAMIC_EVENTS) += dynamic.o
obj-$(CONFIG_SYNTH_EVENTS) += dynamic_synth.o
obj-$(CONFIG_USER_EVENTS) += dynamic_user.o
obj-$(CONFIG_HIST_TRIGGERS) += hist.o
obj-$(CONFIG_TRACER_SNAPSHOT) += snapshot.o

obj-$(CONFIG_FUNCTION_TRACER) += function_list.o functions.o
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph.o
obj-$(CONFIG_FUNCTION_PROFILER) += profile.o
obj-$(CONFIG_STACK_TRACER) += stack.o
obj-y += read_raw.o subbufs.o
ifeq ($(CONFIG_MODULES)$(CONFIG_KALLSYMS),yy)
obj-y += symbols.o
endif
obj-$(CONFIG_UPROBE_EVENTS) += uprobes.o

obj-$(CONFIG_TRACE_NOISE) += noise.o
obj-$(CONFIG_HWLAT_TRACER) += noise_hwlat.o
obj-$(CONFIG_OSNOISE_TRACER) += noise_osnoise.o
obj-$(CONFIG_TIMERLAT_TRACER) += noise_timerlat.o
obj-$(CONFIG_TRACE_BRANCH_PROFILING) += branch.o
obj-$(CONFIG_PROBE_EVENTS) += probes.o
