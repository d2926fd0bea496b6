// SPDX-License-Identifier: GPL-2.0
/* The format file and the text output of hwlat's record. */
#include "output/record_type.h"
#include "tracers/hwlat/record.h"

static void print_hwlat(struct trace_iterator *iter, struct trace_event *event)
{
	const struct hwlat_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "#%-5u inner/outer(us): %4llu/%-5llu ts:%lld.%09ld count:%d",
			 record->seqnum, record->duration, record->outer_duration, record->tv_sec,
			 record->tv_nsec, record->count);
	if (record->nmi_count)
		trace_seq_printf(&iter->seq, " nmi-total:%llu nmi-count:%u", record->nmi_total_ts,
				 record->nmi_count);
	trace_seq_lit(&iter->seq, "\n");
}

static void print_hwlat_raw(struct trace_iterator *iter, struct trace_event *event)
{
	const struct hwlat_record *record = (const void *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "%llu %llu %lld %09ld %u\n", record->duration, record->outer_duration,
			 record->tv_sec, record->tv_nsec, record->seqnum);
}

DEFINE_RECORD_TYPE(hwlat, RECORD_HWLAT,
	.print = print_hwlat, .print_raw = print_hwlat_raw,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(hwlat, u64, duration), RECORD_FIELD(hwlat, u64, outer_duration),
		RECORD_FIELD(hwlat, u64, nmi_total_ts), RECORD_FIELD(hwlat, s64, tv_sec),
		RECORD_FIELD(hwlat, long, tv_nsec), RECORD_FIELD(hwlat, unsigned int, nmi_count),
		RECORD_FIELD(hwlat, unsigned int, seqnum),
		RECORD_FIELD(hwlat, unsigned int, count)),
	.print_fmt = "\"cnt:%u\\tts:%010llu.%010lu\\tinner:%llu\\touter:%llu\\tcount:%d\\tnmi-ts:%llu"
		     "\\tnmi-count:%u\\n\", REC->seqnum, REC->tv_sec, REC->tv_nsec, REC->duration, "
		     "REC->outer_duration, REC->count, REC->nmi_total_ts, REC->nmi_count");
