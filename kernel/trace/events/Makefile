# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += builtin.o choose.o console.o cut.o emit.o enable.o fields.o filter_parse.o
obj-y += filter_run.o format.o ghosts.o print.o registry.o trigger.o trigger_simple.o

obj-$(CONFIG_BLOCK)			+= block.o
obj-$(CONFIG_DYNAMIC_EVENTS)		+= dynamic.o dynamic_cmd.o dynamic_text.o
obj-$(CONFIG_SYNTH_EVENTS)		+= synth.o synth_api.o synth_record.o
obj-$(CONFIG_USER_EVENTS)		+= user.o user_bits.o user_format.o user_writer.o
obj-$(CONFIG_FTRACE_SYSCALLS)		+= syscalls.o
obj-$(CONFIG_PREEMPTIRQ_TRACEPOINTS)	+= irqflags.o
obj-$(CONFIG_TRACE_EVENT_INJECT)	+= inject.o

ifdef CONFIG_PERF_EVENTS
obj-y					+= perf.o
obj-$(CONFIG_FUNCTION_TRACER)		+= perf_function.o
endif

KCOV_INSTRUMENT_irqflags.o := n
