// SPDX-License-Identifier: GPL-2.0
/* The format files and the text output of the records of osnoise and timerlat. */
#include <linux/math64.h>

#include "output/record_type.h"
#include "tracers/osnoise/record.h"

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

static void print_osnoise_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct osnoise_record *record = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "%llu %llu %llu %u %u %u %u %u\n", record->runtime, record->noise,
			 record->max_sample, record->hw_count, record->nmi_count, record->irq_count,
			 record->softirq_count, record->thread_count);
}

DEFINE_RECORD_TYPE(osnoise, RECORD_OSNOISE,
	.print = print_osnoise, .print_raw = print_osnoise_raw,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(osnoise, u64, noise), RECORD_FIELD(osnoise, u64, runtime),
		RECORD_FIELD(osnoise, u64, max_sample),
		RECORD_FIELD(osnoise, unsigned int, hw_count),
		RECORD_FIELD(osnoise, unsigned int, nmi_count),
		RECORD_FIELD(osnoise, unsigned int, irq_count),
		RECORD_FIELD(osnoise, unsigned int, softirq_count),
		RECORD_FIELD(osnoise, unsigned int, thread_count)),
	.print_fmt = "\"noise:%llu\\tmax_sample:%llu\\thw:%u\\tnmi:%u\\tirq:%u\\tsoftirq:%u"
		     "\\tthread:%u\\n\", REC->noise, REC->max_sample, REC->hw_count, "
		     "REC->nmi_count, REC->irq_count, REC->softirq_count, REC->thread_count");

static void print_timerlat(struct trace_iterator *iter, struct trace_event *event)
{
	const struct timerlat_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "#%-5u context %6s timer_latency %9llu ns\n", record->seqnum,
			 record->context == TIMERLAT_IRQ ? "irq" :
			 record->context == TIMERLAT_THREAD ? "thread" : "user-ret",
			 record->timer_latency);
}

static void print_timerlat_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct timerlat_record *record = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "%u %d %llu\n", record->seqnum, record->context, record->timer_latency);
}

DEFINE_RECORD_TYPE(timerlat, RECORD_TIMERLAT,
	.print = print_timerlat, .print_raw = print_timerlat_raw,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(timerlat, unsigned int, seqnum),
		RECORD_FIELD(timerlat, int, context), RECORD_FIELD(timerlat, u64, timer_latency)),
	.print_fmt = "\"seq:%u\\tcontext:%d\\ttimer_latency:%llu\\n\""
		     ", REC->seqnum, REC->context, REC->timer_latency");
