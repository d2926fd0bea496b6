// SPDX-License-Identifier: GPL-2.0
/* The raw, hex and bin options: numbers as they are, with no names looked up. */
#include "output/internal.h"
#include "output/record_type.h"

static void print_decimal(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	u16 id = iter->ent->type;
	struct trace_event *event = id < RECORD_FIRST_EVENT ? trace_output_find_event(id) : NULL;
	const struct record_type *type = container_of(event, struct record_type, call.event);

	if (text_option(reader, OPT_CONTEXT_INFO))
		trace_seq_printf(&iter->seq, "%d %d %llu ", iter->ent->pid, iter->cpu, iter->ts);
	if (event && type->print_raw)
		type->print_raw(iter, event);
	else
		trace_seq_printf(&iter->seq, "type: %d\n", id);
}

void trace_output_bin_context(struct text_reader *reader, put_bytes_fn put)
{
	struct trace_iterator *iter = &reader->iter;

	if (!text_option(reader, OPT_CONTEXT_INFO))
		return;
	put(&iter->seq, &iter->ent->pid, sizeof(iter->ent->pid));
	put(&iter->seq, &iter->cpu, sizeof(iter->cpu));
	put(&iter->seq, &iter->ts, sizeof(iter->ts));
}

static void print_binary(struct text_reader *reader, put_bytes_fn put)
{
	struct trace_iterator *iter = &reader->iter;
	const struct function_record *call = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_output_bin_context(reader, put);
	if (iter->ent->type == RECORD_FUNCTION) {
		put(s, &call->ip, sizeof(call->ip));
		put(s, &call->parent_ip, sizeof(call->parent_ip));
	} else {
		trace_seq_printf(s, "type: %d\n", iter->ent->type);
	}
}

void trace_output_raw_line(struct text_reader *reader)
{
	if (text_option(reader, OPT_BIN)) {
		print_binary(reader, trace_seq_putmem);
	} else if (text_option(reader, OPT_HEX)) {
		print_binary(reader, trace_seq_putmem_hex);
		trace_seq_putc(&reader->iter.seq, '\n');
	} else {
		print_decimal(reader);
	}
}
