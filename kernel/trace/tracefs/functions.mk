# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_FUNCTION_TRACER) += function_list.o functions.o
