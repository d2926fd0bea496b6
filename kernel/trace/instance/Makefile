# SPDX-License-Identifier: GPL-2.0
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += buffer.o comms.o errands.o export.o formats.o instance.o latency.o options.o
obj-y += printk.o reset.o snapshot.o stacks.o tgids.o tracer.o
ifdef CONFIG_KALLSYMS
obj-$(CONFIG_MODULES) += modules.o
endif
