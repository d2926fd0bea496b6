// SPDX-License-Identifier: GPL-2.0
/*
 * tp_printk: the top level's events go to the kernel log too, as they happen.
 *
 * Getting a line from the log to the console takes interrupts and driver calls, which
 * may be events themselves. So that this cannot feed on itself, a timer does it, leaves
 * out its own events, and then rests for as long as it took. Whoever else prints also
 * flushes the log, and goes on until it is empty; lines stop if that lasts too long.
 */
#include <linux/console.h>
#include <linux/ftrace.h>
#include <linux/irq_work.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

#include "../../printk/internal.h"
#include "events/internal.h"
#include "lib/wake.h"
#include "output/output.h"

int tracepoint_printk;
bool event_printk_on;

/* How many lines may come while the console stays busy: in its first second, and after that. */
#define BUSY_LINES	1000
#define LONG_BUSY_LINES	100

static struct trace_iterator *console_iter;
static DEFINE_RAW_SPINLOCK(console_iter_lock);
static DEFINE_PER_CPU(bool, printing);
static DEFINE_PER_CPU(struct task_struct *, flushing);	/* PREEMPT_RT may preempt it */

/* Under console_iter_lock. */
static struct {
	unsigned int lines;
	u64 since;
	unsigned long left_out;
} busy;

static bool have_timers;
static int flush_due;
static u64 rest_until;

static __printf(1, 2) void log_without_flush(const char *fmt, ...)
{
#ifdef CONFIG_PRINTK
	va_list args;

	va_start(args, fmt);
	/* Early in the boot there is only printk's own way, which leaves the scheduler alone too. */
	if (READ_ONCE(have_timers))
		vprintk_store(0, LOGLEVEL_DEFAULT, NULL, fmt, args);
	else
		vprintk_deferred(fmt, args);
	va_end(args);
#endif
}

static void note_console_free(void)
{
	if (busy.left_out)
		log_without_flush("tracing: the console fell behind, so %lu events are only in the trace\n",
				  busy.left_out);
	busy.left_out = 0;
	busy.lines = 0;
}

static bool console_is_behind(void)
{
	if (!is_console_locked()) {
		note_console_free();
		return false;
	}
	if (!busy.lines++)
		busy.since = trace_clock();
	return busy.lines > ((s64)(trace_clock() - busy.since) < NSEC_PER_SEC ? BUSY_LINES : LONG_BUSY_LINES);
}

static void flush_log(struct timer_list *timer)
{
	u64 began = trace_clock(), now;

	/* Fully ordered: a line is in the log before this, or asks for another flush. */
	xchg(&flush_due, false);
	__this_cpu_write(flushing, current);
	if (console_trylock()) {
		scoped_guard(preempt_notrace) {
			__this_cpu_write(printing, true);
			scoped_guard(raw_spinlock_irqsave, &console_iter_lock)
				note_console_free();
			__this_cpu_write(printing, false);
		}
		console_unlock();
	} else if (READ_ONCE(busy.left_out)) {
		mod_timer(timer, jiffies + HZ);
	}
	nbcon_kthreads_wake();
	if (force_legacy_kthread())
		printk_trigger_flush();
	wake_up_klogd();
	__this_cpu_write(flushing, NULL);

	now = trace_clock();
	WRITE_ONCE(rest_until, now + (now - began));
	if (READ_ONCE(flush_due))
		mod_timer(timer, jiffies + 1 + nsecs_to_jiffies(now - began));
}

static DEFINE_TIMER(flush_timer, flush_log);

static void arm_flush(struct irq_work *work)
{
	s64 rest = READ_ONCE(rest_until) - trace_clock();
	bool was_printing;

	guard(preempt_notrace)();
	was_printing = this_cpu_xchg(printing, true);
	mod_timer(&flush_timer, jiffies + 1 + nsecs_to_jiffies(max(rest, 0)));
	__this_cpu_write(printing, was_printing);
}

static int __init note_timers(void)
{
	WRITE_ONCE(have_timers, true);
	return 0;
}
early_initcall(note_timers);

/* The host leaves some consoles, and on PREEMPT_RT all, to threads that it knows only by name. */
static bool is_flushing(void)
{
	return !in_hardirq() && (__this_cpu_read(flushing) == current ||
				 (current->flags & PF_KTHREAD && str_has_prefix(current->comm, "pr/")));
}

/* An event inside this, printk()'s own or an NMI's, is only recorded. So are the flush's. */
void event_printk(struct trace_event_call *call, const void *record, unsigned int size)
{
	static DEFINE_IRQ_WORK(flush_request, arm_flush);
	struct trace_iterator *iter = console_iter;
	unsigned long flags;

	if (is_flushing() || this_cpu_xchg(printing, true))
		return;
	raw_spin_lock_irqsave(&console_iter_lock, flags);
	if (console_is_behind()) {
		busy.left_out++;
	} else {
		trace_seq_init(&iter->seq);
		trace_seq_init(&iter->tmp_seq);
		iter->ent = record;
		iter->ent_size = size;
		call->event.funcs->trace(iter, &call->event);
		log_without_flush("%.*s", trace_seq_used(&iter->seq), iter->seq.buffer);
	}
	raw_spin_unlock_irqrestore(&console_iter_lock, flags);

	/* The scheduler's or the timers' locks may be held. */
	if (READ_ONCE(have_timers) && can_wake() && !xchg(&flush_due, true))
		irq_work_queue(&flush_request);
	this_cpu_write(printing, false);
}

int event_set_printk(bool on)
{
	guard(mutex)(&trace_mutex);
	if (on && !console_iter) {
		/* Printers may ask for the reader that an iterator is a part of. */
		struct text_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL);

		if (reader) {
			reader->iter.tr = &trace_top_level;
			console_iter = &reader->iter;
		}
	}
	tracepoint_printk = on && console_iter;
	/* The files' flags, which the refresh sets with release order, announce this. */
	WRITE_ONCE(event_printk_on, tracepoint_printk);
	event_refresh_all(&trace_top_level);
	return on == tracepoint_printk ? 0 : -ENOMEM;
}

int tracepoint_printk_sysctl(const struct ctl_table *table, int write, void *buffer,
			     size_t *lenp, loff_t *ppos)
{
	int err = proc_dointvec(table, write, buffer, lenp, ppos);

	return err || !write ? err : event_set_printk(tracepoint_printk);
}
