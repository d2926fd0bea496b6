// SPDX-License-Identifier: GPL-2.0
/* The raw, hex and bin options: numbers as they are, with no names looked up. */
#include "text/internal.h"

static void put_as_decimal(struct text_reader *reader)
{
	struct trace_iterator *iter = &reader->iter;
	const struct function_record *call = (const void *)iter->ent;
	const struct repeats_record *repeats = (const void *)iter->ent;
	const struct print_record *print = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	if (text_option(reader, OPT_CONTEXT_INFO))
		trace_seq_printf(s, "%d %d %llu ", iter->ent->pid, iter->cpu, iter->ts);

	switch (iter->ent->type) {
	case RECORD_FUNCTION:
		trace_seq_printf(s, "%lx %lx\n", call->ip, call->parent_ip);
		break;
	case RECORD_FUNC_REPEATS:
		trace_seq_printf(s, "%lu %lu %u %llu\n", repeats->ip, repeats->parent_ip,
				 repeats->count, repeats_age(repeats));
		break;
	case RECORD_PRINT:
		trace_seq_printf(s, "# %lx ", print->ip);
		text_put_message(reader);
		break;
	case RECORD_BPRINT:
	case RECORD_BPUTS:
		trace_seq_printf(s, ": %lx : ", print->ip);
		text_put_message(reader);
		break;
	case RECORD_RAW_DATA:
		text_put_body(reader);
		break;
	default:
		trace_seq_printf(s, "type: %d\n", iter->ent->type);
	}
}

static void put_as_words(struct text_reader *reader,
			 void (*put)(struct trace_seq *s, const void *mem, unsigned int len))
{
	struct trace_iterator *iter = &reader->iter;
	const struct function_record *call = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	if (text_option(reader, OPT_CONTEXT_INFO)) {
		put(s, &iter->ent->pid, sizeof(iter->ent->pid));
		put(s, &iter->cpu, sizeof(iter->cpu));
		put(s, &iter->ts, sizeof(iter->ts));
	}
	if (iter->ent->type == RECORD_FUNCTION) {
		put(s, &call->ip, sizeof(call->ip));
		put(s, &call->parent_ip, sizeof(call->parent_ip));
	} else {
		trace_seq_printf(s, "type: %d\n", iter->ent->type);
	}
}

void put_raw_line(struct text_reader *reader)
{
	if (text_option(reader, OPT_BIN)) {
		put_as_words(reader, trace_seq_putmem);
	} else if (text_option(reader, OPT_HEX)) {
		put_as_words(reader, trace_seq_putmem_hex);
		trace_seq_putc(&reader->iter.seq, '\n');
	} else {
		put_as_decimal(reader);
	}
}
