# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_FUNCTION_TRACER) += function.o event_commands.o
obj-y += sched_switch.o
obj-$(CONFIG_TRACER_MAX_TRACE) += latency.o
obj-$(CONFIG_SCHED_TRACER) += wakeup.o
obj-$(CONFIG_IRQSOFF_TRACER) += irqsoff.o
obj-$(CONFIG_PREEMPT_TRACER) += irqsoff.o
obj-$(CONFIG_MMIOTRACE) += mmio.o
obj-$(CONFIG_TRACE_BRANCH_PROFILING) += branch.o
obj-$(CONFIG_PREEMPTIRQ_DELAY_TEST) += preemptirq_delay_test.o

KCOV_INSTRUMENT_irqsoff.o := n

obj-$(CONFIG_FUNCTION_TRACER) += basic_commands.o commands.o filters.o
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph.o graph_record.o graph_errors.o duration.o
obj-$(CONFIG_FUNCTION_GRAPH_TRACER) += graph_columns.o graph_text.o
obj-$(CONFIG_FUNCTION_PROFILER) += profile.o
obj-$(CONFIG_STACK_TRACER) += stack.o
ifdef CONFIG_FUNCTION_GRAPH_TRACER
obj-$(CONFIG_DEBUG_INFO_BTF) += infallible.o
endif
