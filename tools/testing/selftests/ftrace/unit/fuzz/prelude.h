/* SPDX-License-Identifier: GPL-2.0 */
/* What comes before each of the kernel's files, so that it can run as a program. */
#ifndef FUZZ_PRELUDE_H
#define FUZZ_PRELUDE_H

#define __KERNEL__
#define CC_USING_FENTRY
#define KBUILD_MODNAME "fuzz"
#define KBUILD_MODFILE "fuzz"

#include <linux/kconfig.h>

/* Nothing runs BPF, patches code or watches preemption, and kernel addresses are low ones. */
#undef CONFIG_BPF_EVENTS
#undef CONFIG_JUMP_LABEL
#undef CONFIG_LIVEPATCH
#undef CONFIG_TRACE_IRQFLAGS
#undef CONFIG_TRACE_PREEMPT_TOGGLE
#undef CONFIG_ARCH_HAS_NON_OVERLAPPING_ADDRESS_SPACE
#undef CONFIG_DCACHE_WORD_ACCESS
/* A program's %gs is 0, so a per-CPU variable is a plain one, which the sanitizer may check. */
#undef CONFIG_CC_HAS_NAMED_AS
#undef CONFIG_USE_X86_SEG_SUPPORT

#include <linux/compiler_types.h>

/* These need more optimisation than is quick, and the kernel's own build has checked them. */
#undef compiletime_assert
#define compiletime_assert(condition, message) ((void)0)

#include <linux/init.h>
#include <linux/kasan-checks.h>

/* Atomic operations are in assembler, so the kernel asks for their checks. */
void __asan_loadN(void *memory, long size);
#define kasan_check_read(memory, size)	__asan_loadN((void *)(memory), size)
#define kasan_check_write		kasan_check_read

#undef __define_initcall
#define __define_initcall(function, level) \
	static initcall_t call_##function __used __section("initcalls") = function;

#include <linux/irqflags.h>

/* A program cannot mask interrupts, and has none. */
#undef raw_local_irq_save
#undef raw_local_irq_restore
#define raw_local_irq_save(flags)	((flags) = 0)
#define raw_local_irq_restore(flags)	((void)(flags))

#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "events/events.h"
#include "lib/scratch.h"

#undef nmi_uaccess_okay
#define nmi_uaccess_okay() true

/* Few enough to run out of, and to sweep after each input. */
#undef EVENT_TYPES
#define EVENT_TYPES 96

/* events.c gives each record room of its exact size, so that a byte too many is seen. */
void *exact_reserve(unsigned int size, struct rb_reservation *res);
void exact_commit(struct rb_reservation *res);
void *exact_scratch(void *room, unsigned int size);
void exact_scratch_end(unsigned int size);

#define rb_reserve(rb, size, pc, res)		exact_reserve(size, res)
#define rb_fast_cpu_buffer(cpus, found)		false
#define rb_clocked_cpu_buffer(rb, size, found)	false
#define rb_commit(res)				exact_commit(res)
#define trace_scratch_get(size)			exact_scratch(trace_scratch_get(size), size)
#define trace_scratch_put(size)			(trace_scratch_put(size), exact_scratch_end(size))
#define trace_scratch_take(size, mark)		exact_scratch(trace_scratch_take(size, mark), size)
#define trace_scratch_release(mark) \
	trace_scratch_put((u16)(raw_cpu_read(trace_scratch.used) - (mark)))

#endif /* FUZZ_PRELUDE_H */
