# SPDX-License-Identifier: GPL-2.0
# Symbols: dynevent_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y				+= cmd.o dynevent.o files.o text.o

obj-$(CONFIG_SYNTH_EVENTS)	+= synth/
obj-$(CONFIG_USER_EVENTS)	+= user/
obj-$(CONFIG_PROBE_EVENTS)	+= probes/
