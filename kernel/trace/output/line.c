// SPDX-License-Identifier: GPL-2.0
/* One record's line: which layout it gets, and the notices around it. */
#include "output/fields.h"
#include "output/internal.h"

#define CUT_NOTICE " [LINE TOO BIG]\n"

/* What a type's number means, and what an address names, is known only to its own kernel. */
static noinline bool put_if_foreign(struct text_reader *reader)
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

static __always_inline void put_body(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	struct trace_event *event = reader->last_printer;

	if (unlikely(reader->origin != RB_THIS_BOOT) && put_if_foreign(reader))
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
	put_body(reader);
}

static noinline void put_loss(struct text_reader *reader, int cpu, unsigned long lost)
{
	if (reader->style && reader->style->loss)
		reader->style->loss(reader, lost);
	else
		trace_seq_printf(&reader->iter.seq, "CPU:%d [LOST %lu EVENTS]\n", cpu, lost);
}

/* Before this line, the trace lacks whatever this CPU did. */
static noinline void start_lane(struct text_reader *reader, struct text_cpu *lane)
{
	lane->started = true;
	if (reader->overrun && reader->index && text_option(reader, OPT_ANNOTATE))
		trace_seq_printf(&reader->iter.seq, "##### CPU %d buffer started ####\n", lane->cpu);
}

static void cut_short(struct trace_seq *s)
{
	s->full = false;
	s->seq.len = min(s->seq.len, s->seq.size - sizeof(CUT_NOTICE));
	trace_seq_lit(s, CUT_NOTICE);
}

static __always_inline void finish(struct text_reader *reader)
{
	unsigned long lost = trace_output_advance(reader);

	if (unlikely(reader->iter.seq.full))
		cut_short(&reader->iter.seq);
	if (unlikely(lost))
		put_loss(reader, reader->iter.cpu, lost);
}

/* Its columns tell the time until the next record, so they are made last, and moved in front. */
static void put_latency_line(struct text_reader *reader)
{
	struct trace_seq *s = &reader->iter.seq, *columns = &reader->iter.tmp_seq;
	struct trace_entry ent = *reader->iter.ent;
	char *start = trace_seq_buffer_ptr(s), *end;
	u64 next;

	put_body(reader);
	finish(reader);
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

#define UNUSUAL_LAYOUTS \
	(BIT(OPT_PRINTK_MSG_ONLY) | BIT(OPT_RAW) | BIT(OPT_HEX) | BIT(OPT_BIN) | \
	 BIT(OPT_LATENCY_FORMAT) | BIT(OPT_CONTEXT_INFO))

static noinline void put_unusual_line(struct text_reader *reader)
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
		put_body(reader);
	} else {
		put_latency_line(reader);
		return;
	}
	finish(reader);
}

static __always_inline void put_line(struct text_reader *reader, struct text_cpu *lane)
{
	const struct text_style *style = reader->style;

	if (unlikely(!lane->started))
		start_lane(reader, lane);
	if (unlikely(rb_is_persistent(reader->rb))) {
		reader->origin = rb_origin(reader->rb, lane->cpu, lane->head.number);
		reader->task.cpu = -1;
	}
	if (unlikely(lane->head.lost))
		put_loss(reader, lane->cpu, lane->head.lost);

	if (style && style->line && style->line(reader)) {
		finish(reader);
	} else if ((reader->iter.tr->options[0] & UNUSUAL_LAYOUTS) == BIT(OPT_CONTEXT_INFO)) {
		trace_output_context(reader);
		put_body(reader);
		finish(reader);
	} else {
		put_unusual_line(reader);
	}
	reader->index++;
}

/* Takes no lock, for the oops dump's sake. */
void trace_output_batch(struct text_reader *reader, size_t wanted)
{
	struct text_cpu *lane;

	reader->last_printer = NULL;
	reader->task.cpu = -1;
	trace_viewpoint_enter(&reader->view, READ_ONCE(reader->iter.tr->clock), &reader->iter.ts);
	while (reader->iter.seq.seq.len < wanted && (lane = trace_output_current(reader))) {
		put_line(reader, lane);
		if (unlikely(reader->index % 1024 == 0))
			break;
	}
	trace_viewpoint_leave(&reader->view);
}

/* A lane that has lost all its records has no line for the notice to go with. */
static bool put_whole_losses(struct text_reader *reader, size_t wanted)
{
	for (struct text_cpu *lane = reader->cpus; lane < reader->cpus + reader->nr_cpus; lane++) {
		if (lane->ready || lane->started || !lane->head.lost)
			continue;
		if (reader->iter.seq.seq.len >= wanted)
			return false;
		put_loss(reader, lane->cpu, lane->head.lost);
		lane->started = true;
	}
	return true;
}

/* A style may print nothing for many records, so this can return with nothing added. */
bool trace_output_lines(struct text_reader *reader, size_t wanted)
{
	if (reader->consuming)
		rb_consume_lock(reader->rb, reader->only_cpu);
	else if (!reader->index && !put_whole_losses(reader, wanted))
		return true;
	trace_output_resume(reader);

	if (reader->nr_ready) {
		struct text_caches *caches = trace_output_cache_lock(reader);

		scoped_guard(rwsem_read, &trace_output_sem) {
			trace_sym_cache_check(reader->names);
			trace_output_batch(reader, wanted);
		}
		trace_output_cache_unlock(reader, caches);
	}

	if (reader->consuming)
		rb_consume_unlock(reader->rb, reader->only_cpu);
	return reader->nr_ready;
}
