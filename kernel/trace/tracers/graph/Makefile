# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_graph_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += record.o
ifdef CONFIG_FUNCTION_GRAPH_TRACER
obj-y				+= causes.o columns.o errors.o files.o graph.o duration.o modes.o notices.o
obj-y				+= parts.o parts_text.o roots.o tape.o text.o whole.o write.o
obj-$(CONFIG_DEBUG_INFO_BTF)	+= infallible.o
endif
