// SPDX-License-Identifier: GPL-2.0
/*
 * Truncating a record that is too large. Its longest strings are all cut to the same length.
 * Numbers, arrays and shorter strings stay whole. This uses only the table of fields, so it
 * works for every kind of event.
 */
#include <linux/minmax.h>

#include "events/truncate.h"
#include "lib/nofault.h"
#include "output/fields.h"

struct pass {
	struct event_truncate *cut;
	void *to;		/* NULL to only measure */
	unsigned int fixed;	/* where the last field ends */
	unsigned int done;	/* bytes of the record copied or skipped so far */
};

static void copy_until(struct pass *pass, unsigned int end)
{
	struct event_truncate *cut = pass->cut;

	if (pass->to)
		memmove(pass->to + cut->size, cut->record + pass->done, end - pass->done);
	cut->size += end - pass->done;
	pass->done = end;
}

/*
 * Copy the data that the __data_loc or __rel_loc word at @offset points to. Returns false if
 * the data is out of order or out of bounds, as it may be in a user event.
 */
static bool copy_dynamic(struct pass *pass, const struct trace_event_fields *field,
			 unsigned int offset)
{
	bool relative = field->location == FIELD_REL_LOC;
	bool is_text = field->filter_type == (relative ? FILTER_RDYN_STRING : FILTER_DYN_STRING);
	struct event_truncate *cut = pass->cut;
	unsigned int len, kept, start;
	const char *bytes;

	bytes = dynamic_bytes(cut->record, offset, relative, &len);
	start = bytes - (const char *)cut->record;
	if (start < max(pass->fixed, pass->done) || start + len > cut->whole)
		return !len;

	/* An array of char may hold binary data, with its length in another field. */
	kept = len;
	if (len > cut->longest && is_text && strnlen(bytes, len) == len - 1)
		kept = cut->longest;
	copy_until(pass, start + kept);
	pass->done = start + len;
	cut->strings += kept < len;
	if (!pass->to)
		return true;

	start = cut->size - kept;
	put_unaligned(kept << 16 | (start - (relative ? offset + sizeof(u32) : 0)),
		      (u32 *)(pass->to + offset));
	if (kept < len)
		mark_truncated(pass->to + start, kept);
	return true;
}

/* Compute @cut->size and @cut->strings for @cut->longest. With @to, also write the result. */
static bool run_pass(struct event_truncate *cut, void *to)
{
	struct pass pass = { .cut = cut, .to = to };
	const struct trace_event_fields *field;

	cut->size = 0;
	cut->strings = 0;
	for_each_field(field, cut->fields)
		pass.fixed = max_t(unsigned int, pass.fixed, field->offset + field->size);
	if (pass.fixed > cut->whole)
		return false;

	for_each_field(field, cut->fields) {
		/* A probe's array of strings has a word for each. */
		unsigned int words = field->location ? field->size / sizeof(u32) : 0;

		for (unsigned int i = 0; i < words; i++)
			if (!copy_dynamic(&pass, field, field->offset + i * sizeof(u32)))
				return false;
	}
	copy_until(&pass, cut->whole);
	return true;
}

bool event_truncate_plan(struct event_truncate *cut, const struct trace_event_call *call,
			 const void *record, unsigned int size, unsigned int room)
{
	*cut = (struct event_truncate){ event_fields(call), record, size, sizeof(TRUNCATED_MARK) };
	if (!run_pass(cut, NULL) || cut->size > room)
		return false;
	/*
	 * Distribute the remaining room. A string that then fits whole leaves some for another
	 * round.
	 */
	while (cut->strings && room - cut->size >= cut->strings) {
		cut->longest += (room - cut->size) / cut->strings;
		run_pass(cut, NULL);
	}
	return true;
}

void event_truncate(struct event_truncate *cut, void *to)
{
	run_pass(cut, to);
}
