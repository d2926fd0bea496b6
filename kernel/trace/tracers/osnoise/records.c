// SPDX-License-Identifier: GPL-2.0
/* The records of hwlat, osnoise and timerlat: writing them, and their lines and headers. */
#include "core/record.h"
#include "tracers/sampling/sampling.h"

void noise_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		  u64 latency)
{
	struct ring_claim claim;
	struct trace_entry *ent = record_begin(tr, type, size, &claim);

	if (ent) {
		memcpy(ent + 1, record + sizeof(*ent), size - sizeof(*ent));
		ring_publish(&claim);
	}
	if (ring_is_open(tr->ring))
		latency_raise(tr, latency);
}

static void print_hwlat(struct trace_iterator *iter, struct trace_event *event)
{
	const struct hwlat_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "#%-5u inner/outer(us): %4llu/%-5llu ts:%lld.%09ld count:%d",
			 record->seqnum, record->duration, record->outer_duration, record->tv_sec,
			 record->tv_nsec, record->count);
	if (record->nmi_count)
		trace_seq_printf(&iter->seq, " nmi-total:%llu nmi-count:%u", record->nmi_total_ts,
				 record->nmi_count);
	seq_literal(&iter->seq, "\n");
}

static void print_osnoise(struct trace_iterator *iter, struct trace_event *event)
{
	const struct osnoise_record *record = (const void *)iter->ent;
	const unsigned int one_percent = 100000;
	u64 available = 100 * one_percent;

	if (record->runtime)
		available = mul_u64_u64_div_u64(available, record->runtime - record->noise,
						record->runtime);
	trace_seq_printf(&iter->seq, "%llu %10llu %3llu.%05llu %7llu %6u %6u %6u %6u %6u\n",
			 record->runtime, record->noise, available / one_percent,
			 available % one_percent, record->max_sample, record->hw_count,
			 record->nmi_count, record->irq_count, record->softirq_count,
			 record->thread_count);
}

static void print_timerlat(struct trace_iterator *iter, struct trace_event *event)
{
	const struct timerlat_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "#%-5u context %6s timer_latency %9llu ns\n", record->seqnum,
			 record->context == TIMERLAT_IRQ ? "irq" :
			 record->context == TIMERLAT_THREAD ? "thread" : "user-ret",
			 record->timer_latency);
}

#define HEADER_LINES 9

/* Both headers start their lines alike, and give the rest from this column on. */
static void put_header(struct text_reader *reader, const char *const rest[HEADER_LINES])
{
	static const char *const starts[HEADER_LINES] = {
		"#                                _-----=> irqs-off",
		"#                               / _----=> need-resched",
		"#                              | / _---=> hardirq/softirq",
		"#                              || / _--=> preempt-depth",
		"#                              ||| / _-=> migrate-disable",
		"#                              |||| /     delay",
		"#                              |||||",
		"#           TASK-PID      CPU# |||||   TIMESTAMP",
		"#              | |         |   |||||      |",
	};

	for (int i = 0; i < HEADER_LINES; i++)
		trace_seq_printf(&reader->iter.seq, "%-*s%s\n", rest[i] ? 48 : 0, starts[i],
				 rest[i] ?: "");
}

static void put_osnoise_header(struct text_reader *reader)
{
	static const char *const rest[HEADER_LINES] = {
		[4] = "                         MAX",
		"                                  SINGLE      Interference counters:",
		"   RUNTIME      NOISE  %% OF CPU  NOISE    +-----------------------------+",
		"    IN US       IN US  AVAILABLE  IN US     HW    NMI    IRQ   SIRQ THREAD",
		"      |             |    |            |      |      |      |      |      |",
	};

	put_header(reader, rest);
}

static void put_timerlat_header(struct text_reader *reader)
{
	static const char *const rest[HEADER_LINES] = {
		[6] = "ACTIVATION",
		"   ID            CONTEXT                 LATENCY",
		"    |                  |                       |",
	};

	put_header(reader, rest);
}

const struct text_style osnoise_style = { .header = put_osnoise_header };
const struct text_style timerlat_style = { .header = put_timerlat_header };

static struct trace_event printers[] = {
	TEXT_PRINTER(RECORD_HWLAT, print_hwlat),
	TEXT_PRINTER(RECORD_OSNOISE, print_osnoise),
	TEXT_PRINTER(RECORD_TIMERLAT, print_timerlat),
};

static int __init noise_text_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(printers); i++)
		text_printer_register(&printers[i]);
	return 0;
}
core_initcall(noise_text_init);
