# SPDX-License-Identifier: GPL-2.0
# Symbols: trace_fs_
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

# The code that all files share: the directory tree, and the handling of reads and writes.
obj-y += control.o draft.o list.o pids.o refusals.o seek.o tree.o

# The files that every kernel has.
obj-y += buffers.o options.o read_raw.o read_text.o reset.o subbufs.o tasks.o tracers.o
ifdef CONFIG_KALLSYMS
obj-$(CONFIG_MODULES) += symbols.o
endif
