# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_boot_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y				+= cmdline.o crash.o init.o last_boot.o persistent.o
obj-$(CONFIG_PM_SLEEP)		+= sleep.o
obj-$(CONFIG_BOOTTIME_TRACING)	+= bootconfig.o bootconfig_hist.o
