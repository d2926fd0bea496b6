# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += control.o list.o tree.o
obj-y += buffers.o marker.o options.o pids.o read_text.o tasks.o tracers.o
obj-$(CONFIG_TRACER_MAX_TRACE) += latency.o
obj-y += event_files.o event_lists.o event_tree.o
obj-$(CONFIG_TRACER_SNAPSHOT) += snapshot.o

obj-$(CONFIG_FUNCTION_TRACER) += function_list.o functions.o
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph.o
obj-$(CONFIG_FUNCTION_PROFILER) += profile.o
obj-$(CONFIG_STACK_TRACER) += stack.o
obj-y += read_raw.o subbufs.o
