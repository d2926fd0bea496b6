// SPDX-License-Identifier: GPL-2.0
/* The format file and the text output of the func_repeats record. */
#include "output/record_type.h"
#include "tracers/function/record.h"

static u64 repeats_age(const struct repeats_record *record)
{
	return (u64)record->top_delta_ts << 32 | record->bottom_delta_ts;
}

static void print_repeats(struct trace_iterator *iter, struct trace_event *event)
{
	const struct repeats_record *record = (const void *)iter->ent;
	struct text_reader *reader = text_reader_of(iter);
	u64 last = iter->ts - repeats_age(record);

	/*
	 * The record is written at the next different call, by when the module of these
	 * addresses may have been unloaded. So resolve them as of the last repeat.
	 */
	reader->view.ts = &last;
	trace_output_addr(reader, record->ip);
	trace_output_parent(reader, record->parent_ip);
	reader->view.ts = &iter->ts;
	trace_seq_printf(&iter->seq, " (repeats: %u, last_ts: ", record->count);
	trace_output_ts(reader, last);
	trace_seq_lit(&iter->seq, ")\n");
}

static void print_repeats_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct repeats_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "%lu %lu %u %llu\n", record->ip, record->parent_ip,
			 record->count, repeats_age(record));
}

DEFINE_RECORD_TYPE(func_repeats, RECORD_FUNC_REPEATS,
	.print = print_repeats, .print_raw = print_repeats_raw,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(repeats, ip), RECORD_FUNCTION_FIELD(repeats, parent_ip),
		RECORD_FIELD(repeats, u16, count), RECORD_FIELD(repeats, u16, top_delta_ts),
		RECORD_FIELD(repeats, u32, bottom_delta_ts)),
	.print_fmt = "\" %ps <-%ps\\t(repeats:%u  delta: -%llu)\""
		     ", (void *)REC->ip, (void *)REC->parent_ip, REC->count"
		     ", (((u64)(REC)->top_delta_ts << 32) | (REC)->bottom_delta_ts)");
