/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bytes of a sub-buffer. User space parses them, so they are fixed.
 *
 * An entry starts with a word that holds a type in its low 5 bits and, above
 * them, the time since the entry before. The first counts from the page's stamp.
 *
 *	1..28	a record of that many words
 *	0	a record; the next word is its size + 4
 *	29	padding; the next word is its whole length - 4
 *	30	a long delta, with 32 more bits in the next word
 *	31	likewise, but the low 59 bits of the time itself
 */
#ifndef _TRACE_RING_BUFFER_FORMAT_H
#define _TRACE_RING_BUFFER_FORMAT_H

#include <linux/bits.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define RING_TYPE_BITS		5
#define RING_TYPE_MASK		(BIT(RING_TYPE_BITS) - 1)
#define RING_TYPE_LONG		0
#define RING_TYPE_PADDING	29
#define RING_TYPE_EXTEND	30
#define RING_TYPE_ABSOLUTE	31

#define RING_DELTA_BITS		27
#define RING_DELTA_MAX		(BIT_ULL(RING_DELTA_BITS) - 1)
#define RING_TIME_MAX		(BIT_ULL(RING_DELTA_BITS + 32) - 1)
#define RING_TIME_LENGTH	8

#define RING_SHORT_MAX		(28 * 4)
/* Leaves a discarded record the room for padding and a time entry. */
#define RING_RECORD_MIN		12

/* The commit word: how much data there is, and what was lost before it. */
#define RING_COMMIT_LENGTH	(BIT(27) - 1)
#define RING_COMMIT_COUNTED	BIT(30)	/* a long after the data says how many */
#define RING_COMMIT_LOST	BIT(31)

struct ring_page {
	u64 stamp;
	unsigned long commit;
	u8 data[];
};

/**
 * struct ring_record - a record, as a reader sees it
 * @data: what the writer filled in
 * @stamp: when it was claimed
 * @number: its place among all since the lane was cleared
 * @size: of @data, rounded up to words
 * @lost: how many records are missing just before this one
 */
struct ring_record {
	const void *data;
	u64 stamp;
	u64 number;
	unsigned int size;
	unsigned long lost;
};

/* A place between two entries: the time there, and the number of the next record. */
struct ring_cursor {
	u64 stamp;
	u64 number;
	unsigned int offset;
};

static __always_inline unsigned long ring_padded_size(unsigned int size)
{
	return max((size + 3UL) & ~3UL, (unsigned long)RING_RECORD_MIN);
}

static __always_inline unsigned int ring_header_length(unsigned long padded)
{
	return padded > RING_SHORT_MAX ? 8 : 4;
}

/* Returns where the record's data goes. */
static __always_inline void *ring_put_header(u32 *word, unsigned long padded, u32 delta)
{
	if (padded > RING_SHORT_MAX) {
		word[0] = delta << RING_TYPE_BITS | RING_TYPE_LONG;
		word[1] = padded + 4;
		return word + 2;
	}
	word[0] = (delta << RING_TYPE_BITS) + padded / 4;
	return word + 1;
}

static __always_inline void ring_put_time(u32 *word, unsigned int type, u64 time)
{
	word[0] = time << RING_TYPE_BITS | type;
	word[1] = time >> RING_DELTA_BITS;
}

/* Moves @at up to the next record that starts before @end, and describes that. */
static __always_inline bool ring_seek(const struct ring_page *page, unsigned int end,
				      struct ring_cursor *at, struct ring_record *record)
{
	while (at->offset < end) {
		const u32 *word = (const u32 *)(page->data + at->offset);
		unsigned int type = word[0] & RING_TYPE_MASK;
		u64 time = word[0] >> RING_TYPE_BITS;

		if (likely(type < RING_TYPE_PADDING)) {
			record->data = type ? word + 1 : word + 2;
			record->size = type ? type * 4 : word[1] - 4;
			record->stamp = at->stamp + time;
			record->number = at->number;
			return true;
		}
		if (type == RING_TYPE_PADDING) {
			at->offset += 4 + word[1];
		} else {
			at->offset += RING_TIME_LENGTH;
			time |= (u64)word[1] << RING_DELTA_BITS;
			if (type == RING_TYPE_ABSOLUTE)
				at->stamp &= ~RING_TIME_MAX;
		}
		at->stamp += time;
	}
	return false;
}

/* Moves @at past the record that ring_seek() found. */
static __always_inline void ring_step(const struct ring_page *page, struct ring_cursor *at,
				      const struct ring_record *record)
{
	at->offset = (const u8 *)record->data + record->size - page->data;
	at->stamp = record->stamp;
	at->number++;
}

/* Moves @at past everything before @end, and returns how many records that was. */
static __always_inline unsigned int ring_skip(const struct ring_page *page, unsigned int end,
					      struct ring_cursor *at)
{
	struct ring_record record;
	u64 first = at->number;

	while (ring_seek(page, end, at, &record))
		ring_step(page, at, &record);
	return at->number - first;
}

#endif /* _TRACE_RING_BUFFER_FORMAT_H */
