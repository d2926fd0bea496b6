# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_FTRACE_FAST_TRAMPOLINES) += layout.o
