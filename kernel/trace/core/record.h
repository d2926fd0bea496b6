/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a record, from any context:
 *
 *	preempt_disable_notrace();
 *	record = record_reserve(tr, type, size, &res);
 *	if (record) {
 *		... fill in what follows record->ent ...
 *		rb_commit(&res);
 *	}
 *	preempt_enable_notrace();
 */
#ifndef _TRACE_CORE_RECORD_H
#define _TRACE_CORE_RECORD_H

#include <asm/trace_arch.h>
#include <linux/jump_label.h>

#include "core/comms.h"
#include "core/instance.h"
#include "core/record_types.h"

/* Set in a preempt_count() value when the count's own need-resched flag is raised. */
#define RECORD_RESCHED	(1U << TRACE_SPARE_PREEMPT_BIT)

#ifndef arch_trace_preempt_count
#define arch_trace_preempt_count() \
	(preempt_count() | (rarely(test_preempt_need_resched()) ? RECORD_RESCHED : 0))
#endif

static __always_inline unsigned int record_context(void)
{
	/* Where softirqs can be preempted, their part of the count is kept in the task. */
	unsigned int softirqs = IS_ENABLED(CONFIG_PREEMPT_RT) ? softirq_count() : 0;

	return arch_trace_preempt_count() | softirqs;
}

/* record_context() as the traced code had it, for a caller that has disabled preemption once. */
static __always_inline unsigned int record_preempt_count(void)
{
	return record_context() - (IS_ENABLED(CONFIG_PREEMPT_COUNT) ? PREEMPT_OFFSET : 0);
}

/* The first four bytes of a trace_entry are built as one word. These place each field in it. */
#define HEADER_TYPE(type)	((u32)(type) << (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 16 : 0))
#define HEADER_FLAG(name)	(TRACE_FLAG_##name << (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 8 : 16))
#define HEADER_DEPTHS(depths)	((u32)(depths) << (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 0 : 24))

/* Branches are faster than arithmetic here. barrier() stops the compiler from converting them. */
static __always_inline void record_fill_header(struct trace_entry *ent, u16 type,
					       unsigned int pc, bool irqs_off)
{
	struct task_struct *task = current;
	u32 word = HEADER_TYPE(type);

	if (irqs_off) {
		barrier();
		word |= HEADER_FLAG(IRQS_OFF);
	}
	if (!rarely(pc > 15)) {
		word += HEADER_DEPTHS(pc);
	} else {
		word |= pc & RECORD_RESCHED ? HEADER_FLAG(PREEMPT_RESCHED) : 0;
		word |= pc & NMI_MASK ? HEADER_FLAG(NMI) : 0;
		word |= pc & HARDIRQ_MASK ? HEADER_FLAG(HARDIRQ) : 0;
		word |= pc & SOFTIRQ_OFFSET ? HEADER_FLAG(SOFTIRQ) : 0;
		word |= pc & (SOFTIRQ_MASK - SOFTIRQ_OFFSET) ? HEADER_FLAG(BH_OFF) : 0;
		word |= HEADER_DEPTHS(min_t(unsigned int, pc & PREEMPT_MASK, 15));
	}
	/* Another CPU may be setting these flags, and either value will do. */
	if (rarely(data_race(task_thread_info(task)->flags) & (_TIF_NEED_RESCHED | TRACE_TIF_LAZY))) {
		barrier();
		word |= !TRACE_TIF_LAZY || tif_need_resched() ? HEADER_FLAG(NEED_RESCHED) : 0;
		word |= TRACE_TIF_LAZY && read_thread_flags() & TRACE_TIF_LAZY ?
			HEADER_FLAG(NEED_RESCHED_LAZY) : 0;
	}
#ifdef CONFIG_SMP
	if (rarely(task->migration_disabled)) {
		barrier();
		word |= HEADER_DEPTHS(min_t(unsigned int, task->migration_disabled, 15) << 4);
	}
#endif
	*(u32 *)ent = word;
	ent->pid = task->pid;
}

static __always_inline void record_set_header(struct trace_entry *ent, u16 type,
					      unsigned int pc, bool irqs_off)
{
	record_fill_header(ent, type, pc, irqs_off);
	if (rarely(!trace_comm_is_saved()))
		trace_comm_save_current();
}

/*
 * For a caller that stays on its CPU by other means than one preempt_disable(), and passes the
 * preempt count and the interrupt state of the traced code.
 */
static __always_inline void *record_reserve_ctx(struct trace_array *tr, u16 type, unsigned int size,
						unsigned int pc, bool irqs_off,
						struct rb_reservation *res)
{
	struct trace_entry *ent = rb_reserve(tr->rb, size, pc, res);

	if (likely(ent))
		record_set_header(ent, type, pc, irqs_off);
	return ent;
}

static __always_inline void *record_reserve(struct trace_array *tr, u16 type, unsigned int size,
					    struct rb_reservation *res)
{
	struct trace_entry *ent = rb_reserve(tr->rb, size, preempt_count(), res);

	if (likely(ent))
		record_set_header(ent, type, record_preempt_count(), arch_irqs_disabled());
	return ent;
}

/* For the hottest writers, which continue with rb_reserve_fast() and record_fill_header(). */
static __always_inline bool record_fast_cpu_buffer(struct trace_array *tr, struct rb_cpu_buffer **to)
{
	return !rarely(!trace_comm_is_saved()) && rb_fast_cpu_buffer(tr->rb->cpus, to);
}

/* Whether this kernel, on this machine, can use the trampolines of <linux/ftrace_fast.h>. */
static inline bool record_has_fast_trampolines(void)
{
	return IS_ENABLED(CONFIG_FTRACE_FAST_TRAMPOLINES) && arch_trace_fast_irq_flags();
}

/* Stack traces: stacks.c. The caller has disabled preemption exactly once. */

#define MAX_STACK_FRAMES 256

/*
 * If the unwinder cannot get back to @first, as from a breakpoint, the caller that has the
 * registers at @first stores a pointer to them here.
 */
DECLARE_PER_CPU(struct pt_regs *, trace_stack_regs);

/* Frames before the return address @first are the tracer's own, and are left out. */
void trace_record_stack(struct trace_array *tr, unsigned long first);
void trace_record_frames(struct trace_array *tr, const unsigned long *frames, unsigned int nr,
			 unsigned int pc);
void trace_record_user_stack(struct trace_array *tr);
bool trace_in_stack_walk(void);	/* whether the unwinder called the caller */

/* Adds the records that the options stacktrace and userstacktrace ask for after a record. */
static __always_inline void record_stacks(struct trace_array *tr, unsigned long first)
{
	if (unlikely(option_bit_on(tr, OPT_STACK)))
		trace_record_stack(tr, first);
	if (unlikely(option_bit_on(tr, OPT_USER_STACK)))
		trace_record_user_stack(tr);
}

/* Drivers that want a copy of each record: export.c */

DECLARE_STATIC_KEY_FALSE(trace_export_key);
void trace_export_record(const void *record, unsigned int size, int kind);

/* rb_clocked_cpu_buffer(), unless a driver exports records. */
static __always_inline bool record_clocked_cpu_buffer(struct trace_array *tr, unsigned long padded,
						      struct rb_cpu_buffer **to)
{
	return !static_branch_unlikely(&trace_export_key) && rb_clocked_cpu_buffer(tr->rb, padded, to);
}

/*
 * Call before rb_commit(). @kind is a TRACE_EXPORT_*. The fast path need not call this, since
 * it is closed while there is an exporter.
 */
static __always_inline void record_export(const void *record, unsigned int size, int kind)
{
	if (static_branch_unlikely(&trace_export_key))
		trace_export_record(record, size, kind);
}

#endif /* _TRACE_CORE_RECORD_H */
