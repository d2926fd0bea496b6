# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += action.o boot_params.o buffer.o comms.o deferred.o export.o instance.o options.o
obj-y += printk.o printk_formats.o reset.o snapshot.o stacks.o tgids.o tracer.o transaction.o
ifdef CONFIG_KALLSYMS
obj-$(CONFIG_MODULES) += modules.o
endif
