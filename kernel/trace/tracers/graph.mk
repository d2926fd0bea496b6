# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph.o graph_record.o graph_columns.o graph_text.o duration.o
obj-$(CONFIG_FUNCTION_PROFILER) += profile.o
obj-$(CONFIG_STACK_TRACER) += stack.o
ifdef CONFIG_FUNCTION_GRAPH_TRACER
obj-$(CONFIG_DEBUG_INFO_BTF) += infallible.o
endif
