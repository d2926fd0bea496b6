# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_FUNCTION_TRACER) += basic_commands.o commands.o filters.o
