# SPDX-License-Identifier: GPL-2.0
#
# The directories are layers, lowest first. Each uses only the headers and symbols
# of those before it in this list, which "make lint" reads; see
# Documentation/trace/ftrace-design.rst.

subdir-ccflags-y += -I$(srctree)/kernel/trace
# FRAME_POINTER turns tail calls off. The hot paths are made of them, and no trace shows their frames.
subdir-ccflags-y += -foptimize-sibling-calls
subdir-ccflags-$(CONFIG_TRACE_BRANCH_PROFILING) += -DDISABLE_BRANCH_PROFILING

obj-y					+= lib/
obj-$(CONFIG_RING_BUFFER)		+= ring_buffer/
obj-$(CONFIG_FUNCTION_TRACER)		+= ftrace/
obj-$(CONFIG_FUNCTION_GRAPH_TRACER)	+= fgraph/
obj-$(CONFIG_FUNCTION_RETURNS)		+= fprobe/
obj-$(CONFIG_TRACING)			+= core/ output/ fs/ snapshot/ events/
obj-$(CONFIG_DYNAMIC_EVENTS)		+= dynevents/
obj-$(CONFIG_HIST_TRIGGERS)		+= hist/
obj-$(CONFIG_TRACE_REMOTE)		+= remote/
obj-$(CONFIG_TRACING)			+= tracers/ boot/

# A remote's own side, which is in no layer.
obj-$(CONFIG_SIMPLE_RING_BUFFER)	+= simple_ring_buffer.o

# The host's own files in this directory.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
CFLAGS_bpf_trace.o			:= -I$(src)
obj-$(CONFIG_BPF_EVENTS)		+= bpf_trace.o
obj-$(CONFIG_RETHOOK)			+= rethook.o
obj-$(CONFIG_RV)			+= rv/
obj-$(CONFIG_TRACEPOINTS)		+= error_report-traces.o power-traces.o
ifdef CONFIG_PM
obj-$(CONFIG_TRACEPOINTS)		+= rpm-traces.o
endif
