# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph.o
obj-$(CONFIG_FUNCTION_PROFILER) += profile.o
obj-$(CONFIG_STACK_TRACER) += stack.o
