// SPDX-License-Identifier: GPL-2.0
/* The raw, hex and bin options: numbers as they are, with no names looked up. */
#include "output/internal.h"

static void put_hwlat(struct trace_seq *s, const struct hwlat_record *record)
{
	trace_seq_printf(s, "%llu %llu %lld %09ld %u\n", record->duration, record->outer_duration,
			 record->tv_sec, record->tv_nsec, record->seqnum);
}

static void put_osnoise(struct trace_seq *s, const struct osnoise_record *record)
{
	trace_seq_printf(s, "%llu %llu %llu %u %u %u %u %u\n", record->runtime, record->noise,
			 record->max_sample, record->hw_count, record->nmi_count, record->irq_count,
			 record->softirq_count, record->thread_count);
}

static void put_timerlat(struct trace_seq *s, const struct timerlat_record *record)
{
	trace_seq_printf(s, "%u %d %llu\n", record->seqnum, record->context, record->timer_latency);
}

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
	case RECORD_HWLAT:
		put_hwlat(s, (const void *)iter->ent);
		break;
	case RECORD_OSNOISE:
		put_osnoise(s, (const void *)iter->ent);
		break;
	case RECORD_TIMERLAT:
		put_timerlat(s, (const void *)iter->ent);
		break;
	case RECORD_RAW_DATA:
		text_put_body(reader);
		break;
	default:
		trace_seq_printf(s, "type: %d\n", iter->ent->type);
	}
}

void text_put_context_words(struct text_reader *reader, put_bytes_fn put)
{
	struct trace_iterator *iter = &reader->iter;

	if (!text_option(reader, OPT_CONTEXT_INFO))
		return;
	put(&iter->seq, &iter->ent->pid, sizeof(iter->ent->pid));
	put(&iter->seq, &iter->cpu, sizeof(iter->cpu));
	put(&iter->seq, &iter->ts, sizeof(iter->ts));
}

static void put_as_words(struct text_reader *reader, put_bytes_fn put)
{
	struct trace_iterator *iter = &reader->iter;
	const struct function_record *call = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	text_put_context_words(reader, put);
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
