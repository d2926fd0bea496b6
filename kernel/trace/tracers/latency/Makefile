# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_latency_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-$(CONFIG_TRACER_MAX_TRACE)		+= latency.o max_latency.o
obj-$(CONFIG_SCHED_TRACER)		+= wakeup.o
obj-$(CONFIG_IRQSOFF_TRACER)		+= irqsoff.o
obj-$(CONFIG_PREEMPT_TRACER)		+= irqsoff.o
obj-$(CONFIG_PREEMPTIRQ_DELAY_TEST)	+= preemptirq_delay_test.o

KCOV_INSTRUMENT_irqsoff.o := n
