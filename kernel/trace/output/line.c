// SPDX-License-Identifier: GPL-2.0
/* Printing one record's line: choosing its layout, and adding the notices around it. */
#include "output/fields.h"
#include "output/internal.h"

#define TRUNCATED_NOTICE " [LINE TOO BIG]\n"

/*
 * Type numbers and addresses have a meaning only for the kernel that wrote them. Prints a
 * record of an earlier boot without them, or returns false if the normal printer is safe.
 */
static noinline bool print_last_boot_record(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	u16 type = iter->ent->type;

	if (type == RECORD_RAW_DATA ||
	    (reader->origin == RB_EARLIER_BOOT && trace_output_type_stable(type)))
		return false;
	if (type == RECORD_PRINT) {
		trace_output_message(reader);
		return true;
	}
	trace_seq_printf(&iter->seq, "Type %u of %s:", type,
			 reader->origin == RB_OTHER_KERNEL ? "another kernel" : "an earlier boot");
	for (unsigned int at = sizeof(*iter->ent); at < iter->ent_size; at++)
		trace_seq_printf(&iter->seq, " %02x", ((const u8 *)iter->ent)[at]);
	trace_seq_putc(&iter->seq, '\n');
	return true;
}

static __always_inline void print_body(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	struct trace_event *event = reader->last_printer;

	if (unlikely(reader->origin != RB_THIS_BOOT) && print_last_boot_record(reader))
		return;
	if (!event || event->type != iter->ent->type)
		event = trace_output_find_event(iter->ent->type);
	reader->last_printer = event;

	iter->tmp_seq.seq.len = 0;
	iter->tmp_seq.line_breaks = 0;
	iter->tmp_seq.full = false;
	if (unlikely(!event))
		trace_seq_printf(&iter->seq, "Unknown type %d\n", iter->ent->type);
	else if (likely(!text_option(reader, OPT_FIELDS)) || !trace_output_event_fields(iter, event))
		event->funcs->trace(iter, event);
}

void trace_output_body(struct text_reader *reader)
{
	print_body(reader);
}

static noinline void print_lost(struct text_reader *reader, int cpu, unsigned long lost)
{
	if (reader->style && reader->style->loss)
		reader->style->loss(reader, lost);
	else
		trace_seq_printf(&reader->iter.seq, "CPU:%d [LOST %lu EVENTS]\n", cpu, lost);
}

/* After an overrun, marks where a CPU's records begin: its earlier activity is missing. */
static noinline void print_cpu_started(struct text_reader *reader, struct text_cpu *tcpu)
{
	tcpu->started = true;
	if (reader->overrun && reader->index && text_option(reader, OPT_ANNOTATE))
		trace_seq_printf(&reader->iter.seq, "##### CPU %d buffer started ####\n", tcpu->cpu);
}

static void truncate_line(struct trace_seq *s)
{
	s->full = false;
	s->seq.len = min(s->seq.len, s->seq.size - sizeof(TRUNCATED_NOTICE));
	trace_seq_lit(s, TRUNCATED_NOTICE);
}

static __always_inline void finish_line(struct text_reader *reader)
{
	unsigned long lost = trace_output_advance(reader);

	if (unlikely(reader->iter.seq.full))
		truncate_line(&reader->iter.seq);
	if (unlikely(lost))
		print_lost(reader, reader->iter.cpu, lost);
}

/*
 * The latency columns include the time until the next record. So they are formatted after the
 * body, when that record is known, and then moved in front of it.
 */
static void print_latency_line(struct text_reader *reader)
{
	struct trace_seq *s = &reader->iter.seq, *columns = &reader->iter.tmp_seq;
	struct trace_entry ent = *reader->iter.ent;
	char *start = trace_seq_buffer_ptr(s), *end;
	u64 next;

	print_body(reader);
	finish_line(reader);
	next = reader->nr_ready ? reader->heap[0]->head.ts : 0;

	trace_seq_init(columns);
	trace_output_lat_context(reader, columns, &ent, max(next, reader->iter.ts) - reader->iter.ts);
	end = trace_seq_acquire(s, columns->seq.len);
	if (end) {
		memmove(start + columns->seq.len, start, end - start);
		memcpy(start, columns->buffer, columns->seq.len);
	}
	s->full = false;
}

static bool is_message(const struct trace_entry *ent)
{
	return ent->type == RECORD_PRINT || ent->type == RECORD_BPRINT || ent->type == RECORD_BPUTS;
}

#define LAYOUT_OPTIONS \
	(BIT(OPT_PRINTK_MSG_ONLY) | BIT(OPT_RAW) | BIT(OPT_HEX) | BIT(OPT_BIN) | \
	 BIT(OPT_LATENCY_FORMAT) | BIT(OPT_CONTEXT_INFO))

static noinline void print_line_slow(struct text_reader *reader)
{
	bool context = text_option(reader, OPT_CONTEXT_INFO);

	if (text_option(reader, OPT_PRINTK_MSG_ONLY) && is_message(reader->iter.ent)) {
		trace_output_message(reader);
	} else if (text_option(reader, OPT_RAW) || text_option(reader, OPT_HEX) ||
		   text_option(reader, OPT_BIN)) {
		trace_output_raw_line(reader);
	} else if (!context || !text_option(reader, OPT_LATENCY_FORMAT)) {
		if (context)
			trace_output_context(reader);
		print_body(reader);
	} else {
		print_latency_line(reader);
		return;
	}
	finish_line(reader);
}

static __always_inline void print_line(struct text_reader *reader, struct text_cpu *tcpu)
{
	const struct text_style *style = reader->style;

	if (unlikely(!tcpu->started))
		print_cpu_started(reader, tcpu);
	if (unlikely(rb_is_persistent(reader->rb))) {
		reader->origin = rb_origin(reader->rb, tcpu->cpu, tcpu->head.number);
		reader->known_tasks = 0;
	}
	if (unlikely(tcpu->head.lost))
		print_lost(reader, tcpu->cpu, tcpu->head.lost);

	if (style && style->line && style->line(reader)) {
		finish_line(reader);
	} else if ((reader->iter.tr->options[0] & LAYOUT_OPTIONS) == BIT(OPT_CONTEXT_INFO)) {
		trace_output_context(reader);
		print_body(reader);
		finish_line(reader);
	} else {
		print_line_slow(reader);
	}
	reader->index++;
}

/* Takes no lock, so that the oops dump can use it. */
void trace_output_batch(struct text_reader *reader, size_t wanted)
{
	struct text_cpu *tcpu;

	reader->last_printer = NULL;
	reader->known_tasks = 0;
	trace_viewpoint_enter(&reader->view, READ_ONCE(reader->iter.tr->clock), &reader->iter.ts);
	while (reader->iter.seq.seq.len < wanted && (tcpu = trace_output_current(reader))) {
		print_line(reader, tcpu);
		if (unlikely(reader->index % 1024 == 0))
			break;
	}
	trace_viewpoint_leave(&reader->view);
}

/*
 * A CPU that has lost all its records has no line to carry the notice, so print it first.
 * Returns false if the output filled up before all notices were printed.
 */
static bool print_empty_cpu_losses(struct text_reader *reader, size_t wanted)
{
	for (struct text_cpu *tcpu = reader->cpus; tcpu < reader->cpus + reader->nr_cpus; tcpu++) {
		if (tcpu->ready || tcpu->started || !tcpu->head.lost)
			continue;
		if (reader->iter.seq.seq.len >= wanted)
			return false;
		print_lost(reader, tcpu->cpu, tcpu->head.lost);
		tcpu->started = true;
	}
	return true;
}

/* A style may print nothing for many records, so this can return without adding any text. */
bool trace_output_lines(struct text_reader *reader, size_t wanted)
{
	if (reader->consuming)
		rb_consume_lock(reader->rb, reader->only_cpu);
	else if (!reader->index && !print_empty_cpu_losses(reader, wanted))
		return true;
	trace_output_resume(reader);

	if (reader->nr_ready) {
		struct text_caches *caches = trace_output_cache_lock(reader);

		scoped_guard(rwsem_read, &trace_output_sem) {
			trace_sym_cache_check(reader->iter.names);
			trace_output_batch(reader, wanted);
		}
		trace_output_cache_unlock(reader, caches);
	}

	if (reader->consuming)
		rb_consume_unlock(reader->rb, reader->only_cpu);
	return reader->nr_ready;
}
