// SPDX-License-Identifier: GPL-2.0
/* tp_printk: the top level's events go to the kernel log too, as they happen. */
#include <linux/ftrace.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

#include "events/internal.h"
#include "text/text.h"

int tracepoint_printk;
bool events_on_console;

static struct trace_iterator *console_iter;
static DEFINE_RAW_SPINLOCK(console_iter_lock);
static DEFINE_PER_CPU(bool, printing);

/* An event inside this, printk()'s own or an NMI's, is only recorded. */
void event_to_console(struct trace_event_call *call, const void *record, unsigned int size)
{
	struct trace_iterator *iter = console_iter;
	unsigned long flags;

	if (this_cpu_xchg(printing, true))
		return;
	raw_spin_lock_irqsave(&console_iter_lock, flags);
	trace_seq_init(&iter->seq);
	trace_seq_init(&iter->tmp_seq);
	iter->ent = record;
	iter->ent_size = size;
	call->event.funcs->trace(iter, &call->event);
	/* The scheduler's locks may be held, and waking the console would need them. */
	printk_deferred("%.*s", trace_seq_used(&iter->seq), iter->seq.buffer);
	raw_spin_unlock_irqrestore(&console_iter_lock, flags);
	this_cpu_write(printing, false);
}

int events_to_console(bool on)
{
	guard(mutex)(&trace_mutex);
	if (on && !console_iter) {
		/* Printers may ask for the reader that an iterator is a part of. */
		struct text_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL);

		if (reader) {
			reader->iter.tr = &top_instance;
			console_iter = &reader->iter;
		}
	}
	tracepoint_printk = on && console_iter;
	/* The files' flags, which the refresh sets with release order, announce this. */
	WRITE_ONCE(events_on_console, tracepoint_printk);
	events_refresh(&top_instance);
	return on == tracepoint_printk ? 0 : -ENOMEM;
}

int tracepoint_printk_sysctl(const struct ctl_table *table, int write, void *buffer,
			     size_t *lenp, loff_t *ppos)
{
	int err = proc_dointvec(table, write, buffer, lenp, ppos);

	return err || !write ? err : events_to_console(tracepoint_printk);
}
