/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The binary format of a sub-buffer. User space parses it, so it cannot change.
 *
 * An entry starts with a 32-bit word. Its low 5 bits hold the type, and the rest holds the
 * time since the previous entry or, for the first entry, since the timestamp in the page
 * header. The types are:
 *
 *	1..28	a record of that many words
 *	0	a record; the next word is its size + 4
 *	29	padding; the next word is its whole length - 4
 *	30	a time extend: a delta with 32 more bits in the next word
 *	31	an absolute timestamp: its low 59 bits, laid out as for type 30
 */
#ifndef _TRACE_RING_BUFFER_FORMAT_H
#define _TRACE_RING_BUFFER_FORMAT_H

#include <linux/bits.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define RB_TYPE_BITS		5
#define RB_TYPE_MASK		(BIT(RB_TYPE_BITS) - 1)
#define RB_TYPE_LONG		0
#define RB_TYPE_PADDING		29
#define RB_TYPE_EXTEND		30
#define RB_TYPE_ABSOLUTE	31

#define RB_DELTA_BITS		27
#define RB_DELTA_MAX		(BIT_ULL(RB_DELTA_BITS) - 1)
#define RB_TIME_MAX		(BIT_ULL(RB_DELTA_BITS + 32) - 1)
#define RB_TIME_LENGTH		8

#define RB_SHORT_MAX		(28 * 4)
/* The minimum size lets rb_discard() replace any record with padding and a time entry. */
#define RB_RECORD_MIN		12

/* The commit word, rb_page.commit: the length of the data, and flags for lost records. */
#define RB_COMMIT_LENGTH	(BIT(27) - 1)
#define RB_COMMIT_COUNTED	BIT(30)	/* a long after the data holds the number lost */
#define RB_COMMIT_LOST		BIT(31)

struct rb_page {
	u64 ts;
	unsigned long commit;
	u8 data[];
};

/**
 * struct rb_record - a record, as a reader sees it
 * @data: what the writer filled in
 * @ts: the time at which it was reserved
 * @number: how many records its per-CPU buffer committed before it, since the last reset
 * @size: the size of @data, rounded up to words
 * @lost: how many records are missing just before this one
 */
struct rb_record {
	const void *data;
	u64 ts;
	u64 number;
	unsigned int size;
	unsigned long lost;
};

/* A position between two entries: the time there, and the number of the next record. */
struct rb_cursor {
	u64 ts;
	u64 number;
	unsigned int offset;
};

static __always_inline unsigned long rb_padded_size(unsigned int size)
{
	return max((size + 3UL) & ~3UL, (unsigned long)RB_RECORD_MIN);
}

static __always_inline unsigned int rb_header_length(unsigned long padded)
{
	return padded > RB_SHORT_MAX ? 8 : 4;
}

/* Writes a record's header at @word, and returns the address for its data. */
static __always_inline void *rb_write_header(u32 *word, unsigned long padded, u32 delta)
{
	if (padded > RB_SHORT_MAX) {
		word[0] = delta << RB_TYPE_BITS | RB_TYPE_LONG;
		word[1] = padded + 4;
		return word + 2;
	}
	word[0] = (delta << RB_TYPE_BITS) + padded / 4;
	return word + 1;
}

static __always_inline void rb_write_time(u32 *word, unsigned int type, u64 time)
{
	word[0] = time << RB_TYPE_BITS | type;
	word[1] = time >> RB_DELTA_BITS;
}

/* Moves @at to the next record that starts before @end, if any, and fills in @record. */
static __always_inline bool rb_seek(const struct rb_page *page, unsigned int end,
				    struct rb_cursor *at, struct rb_record *record)
{
	while (at->offset < end) {
		const u32 *word = (const u32 *)(page->data + at->offset);
		unsigned int type = word[0] & RB_TYPE_MASK;
		u64 time = word[0] >> RB_TYPE_BITS;

		if (likely(type < RB_TYPE_PADDING)) {
			record->data = type ? word + 1 : word + 2;
			record->size = type ? type * 4 : word[1] - 4;
			record->ts = at->ts + time;
			record->number = at->number;
			return true;
		}
		if (type == RB_TYPE_PADDING) {
			at->offset += 4 + word[1];
		} else {
			at->offset += RB_TIME_LENGTH;
			time |= (u64)word[1] << RB_DELTA_BITS;
			if (type == RB_TYPE_ABSOLUTE)
				at->ts &= ~RB_TIME_MAX;
		}
		at->ts += time;
	}
	return false;
}

/* Moves @at past the record that rb_seek() found. */
static __always_inline void rb_step(const struct rb_page *page, struct rb_cursor *at,
				    const struct rb_record *record)
{
	at->offset = (const u8 *)record->data + record->size - page->data;
	at->ts = record->ts;
	at->number++;
}

/* Moves @at past everything before @end, and returns how many records that was. */
static __always_inline unsigned int rb_skip(const struct rb_page *page, unsigned int end,
					    struct rb_cursor *at)
{
	struct rb_record record;
	u64 first = at->number;

	while (rb_seek(page, end, at, &record))
		rb_step(page, at, &record);
	return at->number - first;
}

#endif /* _TRACE_RING_BUFFER_FORMAT_H */
