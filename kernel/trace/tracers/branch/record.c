// SPDX-License-Identifier: GPL-2.0
/* The format file and the text output of the branch tracer's record. */
#include "output/record_type.h"
#include "tracers/branch/record.h"

static void print_branch(struct trace_iterator *iter, struct trace_event *event)
{
	const struct branch_record *record = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "[%s] %s:%s:%d\n", record->correct ? "  ok  " : " MISS ",
			 record->func, record->file, record->line);
}

DEFINE_RECORD_TYPE(branch, RECORD_BRANCH,
	.print = print_branch,
	.fields = RECORD_FIELDS(
		RECORD_FIELD(branch, unsigned int, line), RECORD_ARRAY(branch, char, func, 31),
		RECORD_ARRAY(branch, char, file, 21), RECORD_FIELD(branch, char, correct),
		RECORD_FIELD(branch, char, constant)),
	.print_fmt = "\"%u:%s:%s (%u)%s\", REC->line, REC->func, REC->file, REC->correct"
		     ", REC->constant ? \" CONSTANT\" : \"\"");
