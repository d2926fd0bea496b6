# SPDX-License-Identifier: GPL-2.0
#
# The folders are layers, lowest first. Each includes only headers of those
# above it in this list; see Documentation/trace/ftrace-design.rst.

subdir-ccflags-y += -I$(srctree)/kernel/trace

obj-y					+= base/
obj-$(CONFIG_RING_BUFFER)		+= ring/
obj-$(CONFIG_FUNCTION_TRACER)		+= sites/ hooks/
obj-$(CONFIG_FUNCTION_GRAPH_TRACER)	+= graph/
obj-$(CONFIG_TRACING)			+= instance/ text/ events/ tracers/ tracefs/ boot/

# The host's own files in this folder.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
obj-$(CONFIG_RETHOOK)			+= rethook.o
obj-$(CONFIG_RV)			+= rv/
obj-$(CONFIG_TRACEPOINTS)		+= error_report-traces.o power-traces.o
ifdef CONFIG_PM
obj-$(CONFIG_TRACEPOINTS)		+= rpm-traces.o
endif
