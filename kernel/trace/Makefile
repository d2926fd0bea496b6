# SPDX-License-Identifier: GPL-2.0
#
# The folders are layers, lowest first. Each uses only the headers and symbols
# of those before it in this list, which tools/ftrace/check-layers reads; see
# Documentation/trace/ftrace-design.rst.

subdir-ccflags-y += -I$(srctree)/kernel/trace
subdir-ccflags-$(CONFIG_TRACE_BRANCH_PROFILING) += -DDISABLE_BRANCH_PROFILING

obj-y					+= base/
obj-$(CONFIG_RING_BUFFER)		+= ring/
obj-$(CONFIG_FUNCTION_TRACER)		+= sites/ hooks/
obj-$(CONFIG_FUNCTION_GRAPH_TRACER)	+= graph/
obj-$(CONFIG_FUNCTION_RETURNS)		+= returns/
obj-$(CONFIG_TRACING)			+= instance/ text/ events/
obj-$(CONFIG_TRACING)			+= hist/ probes/ tracers/
obj-$(CONFIG_BLK_DEV_IO_TRACE)		+= blk/ blktrace.o
# The tracer that registers last heads available_tracers. libtracefs' tests
# start that one in an instance, where blk cannot run.
obj-$(CONFIG_TRACING)			+= noise/
obj-$(CONFIG_TRACING)			+= tracefs/ boot/

# The host's own files in this folder.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
CFLAGS_bpf_trace.o			:= -I$(src)
obj-$(CONFIG_BPF_EVENTS)		+= bpf_trace.o
obj-$(CONFIG_RETHOOK)			+= rethook.o
obj-$(CONFIG_RV)			+= rv/
obj-$(CONFIG_TRACEPOINTS)		+= error_report-traces.o power-traces.o
ifdef CONFIG_PM
obj-$(CONFIG_TRACEPOINTS)		+= rpm-traces.o
endif
