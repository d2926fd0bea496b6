// SPDX-License-Identifier: GPL-2.0
/*
 * tp_printk: the top-level instance's events are also printed to the kernel log as they
 * happen.
 *
 * Flushing a line from the log to the console causes interrupts and driver calls, which may be
 * events themselves. To prevent a feedback loop, a timer does the flush, its own events are
 * not printed, and the next flush is delayed for as long as this one took. Any other caller of
 * printk() also flushes the log, and continues until it is empty; so events are no longer
 * printed if the console stays busy for too long.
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

static int tracepoint_printk;
bool event_printk_on;

/* How many lines may be printed while the console stays busy: in the first second, and later. */
#define BUSY_LINES	1000
#define LONG_BUSY_LINES	100

static struct trace_iterator *console_iter;
static DEFINE_RAW_SPINLOCK(console_iter_lock);
static DEFINE_PER_CPU(bool, printing);
static DEFINE_PER_CPU(struct task_struct *, flushing);	/* PREEMPT_RT may preempt the flush */

/* Under console_iter_lock. */
static struct {
	unsigned int lines;
	u64 since;
	unsigned long skipped;
} busy;

static bool have_timers;
static int flush_due;
static u64 idle_until;

static __printf(1, 2) void log_without_flush(const char *fmt, ...)
{
#ifdef CONFIG_PRINTK
	va_list args;

	va_start(args, fmt);
	/* Until timers work, use deferred printk, which does not call the scheduler either. */
	if (READ_ONCE(have_timers))
		vprintk_store(0, LOGLEVEL_DEFAULT, NULL, fmt, args);
	else
		vprintk_deferred(fmt, args);
	va_end(args);
#endif
}

static void end_busy_period(void)
{
	if (busy.skipped)
		log_without_flush("tracing: the console fell behind, so %lu events are only in the trace\n",
				  busy.skipped);
	busy.skipped = 0;
	busy.lines = 0;
}

static bool console_is_behind(void)
{
	if (!is_console_locked()) {
		end_busy_period();
		return false;
	}
	if (!busy.lines++)
		busy.since = trace_clock();
	return busy.lines > ((s64)(trace_clock() - busy.since) < NSEC_PER_SEC ? BUSY_LINES :
										LONG_BUSY_LINES);
}

static void flush_log(struct timer_list *timer)
{
	u64 start = trace_clock(), now;

	/*
	 * Pairs with the xchg() in event_printk(): either a line is in the log before this
	 * flush reads it, or its writer requests another flush.
	 */
	xchg(&flush_due, false);
	__this_cpu_write(flushing, current);
	if (console_trylock()) {
		scoped_guard(preempt_notrace) {
			__this_cpu_write(printing, true);
			scoped_guard(raw_spinlock_irqsave, &console_iter_lock)
				end_busy_period();
			__this_cpu_write(printing, false);
		}
		console_unlock();
	} else if (READ_ONCE(busy.skipped)) {
		mod_timer(timer, jiffies + HZ);
	}
	nbcon_kthreads_wake();
	if (force_legacy_kthread())
		printk_trigger_flush();
	wake_up_klogd();
	__this_cpu_write(flushing, NULL);

	now = trace_clock();
	WRITE_ONCE(idle_until, now + (now - start));
	if (READ_ONCE(flush_due))
		mod_timer(timer, jiffies + 1 + nsecs_to_jiffies(now - start));
}

static DEFINE_TIMER(flush_timer, flush_log);

static void arm_flush(struct irq_work *work)
{
	s64 delay = READ_ONCE(idle_until) - trace_clock();
	bool was_printing;

	guard(preempt_notrace)();
	was_printing = this_cpu_xchg(printing, true);
	mod_timer(&flush_timer, jiffies + 1 + nsecs_to_jiffies(max(delay, 0)));
	__this_cpu_write(printing, was_printing);
}

static int __init enable_flush_timer(void)
{
	WRITE_ONCE(have_timers, true);
	return 0;
}
early_initcall(enable_flush_timer);

/*
 * printk leaves some consoles, and on PREEMPT_RT all, to kthreads that can only be recognized
 * by name.
 */
static bool is_flushing(void)
{
	return !in_hardirq() && (__this_cpu_read(flushing) == current ||
				 (current->flags & PF_KTHREAD && str_has_prefix(current->comm, "pr/")));
}

/*
 * Events nested in this function, from printk() or an NMI, are recorded but not printed. The
 * same goes for the events that a flush causes.
 */
void event_printk(struct trace_event_call *call, const void *record, unsigned int size)
{
	static DEFINE_IRQ_WORK(flush_request, arm_flush);
	struct trace_iterator *iter = console_iter;
	unsigned long flags;

	if (is_flushing() || this_cpu_xchg(printing, true))
		return;
	raw_spin_lock_irqsave(&console_iter_lock, flags);
	if (console_is_behind()) {
		busy.skipped++;
	} else {
		trace_seq_init(&iter->seq);
		trace_seq_init(&iter->tmp_seq);
		iter->ent = record;
		iter->ent_size = size;
		call->event.funcs->trace(iter, &call->event);
		log_without_flush("%.*s", trace_seq_used(&iter->seq), iter->seq.buffer);
	}
	raw_spin_unlock_irqrestore(&console_iter_lock, flags);

	/* Arm the timer from an irq_work, since scheduler or timer locks may be held here. */
	if (READ_ONCE(have_timers) && can_wake() && !xchg(&flush_due, true))
		irq_work_queue(&flush_request);
	this_cpu_write(printing, false);
}

int event_set_printk(bool on)
{
	guard(mutex)(&trace_mutex);
	if (on && !console_iter) {
		/* Print functions may use container_of() to get from the iterator to its reader. */
		struct text_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL);

		if (reader) {
			reader->iter.tr = &trace_top_level;
			console_iter = &reader->iter;
		}
	}
	tracepoint_printk = on && console_iter;
	/* The refresh sets EVENT_EXTRAS after a barrier, so a probe that sees it sees this. */
	WRITE_ONCE(event_printk_on, tracepoint_printk);
	event_refresh_all(&trace_top_level);
	return on == tracepoint_printk ? 0 : -ENOMEM;
}

static int tracepoint_printk_sysctl(const struct ctl_table *table, int write, void *buffer,
				    size_t *lenp, loff_t *ppos)
{
	int err = proc_dointvec(table, write, buffer, lenp, ppos);

	return err || !write ? err : event_set_printk(tracepoint_printk);
}

static struct ctl_table console_sysctls[] = {
	{
		.procname	= "tracepoint_printk",
		.data		= &tracepoint_printk,
		.maxlen		= sizeof(int),
		.mode		= 0644,
		.proc_handler	= tracepoint_printk_sysctl,
	},
};

static int __init console_sysctls_init(void)
{
	register_sysctl_init("kernel", console_sysctls);
	return 0;
}
core_initcall(console_sysctls_init);
