// SPDX-License-Identifier: GPL-2.0
/*
 * Which pages that an earlier boot left are worth keeping, and in what order.
 *
 * The sound ones form a run of consecutive seqs. A page before a break in that run is
 * the one that the consumer held, unless damaged pages explain the break. Wherever
 * damaged pages belong, a page with one record that says so takes their place.
 *
 * Meanwhile a sub-buffer's seq is its rank: twice the seq of its seal, an odd number
 * for such a note, or 0 if it is not kept. Its length says whether it is damaged.
 */
#define pr_fmt(fmt) "tracing: " fmt

#include <linux/sort.h>

#include "cpu_buffer.h"

struct salvage {
	struct ring_vault *vault;
	const struct ring_heir *heir;
	struct ring_sub *first, *end;	/* the run; those before it are free for notes */
	struct ring_sub *free;
	unsigned int unplaced;		/* damaged pages that no break in the run accounts for */
};

static bool __init is_sound(const struct ring_seal *seal, const struct ring_page *page)
{
	u32 length = seal->word;

	return seal->seq && length <= ring_capacity(0) && length % 4 == 0 &&
	       ring_sum(ring_first_sum(seal, page), page->data, page->data + length) == seal->word >> 32;
}

/* Returns whether it is damaged. */
static bool __init give_rank(struct ring_vault *vault, struct ring_sub *sub)
{
	const struct ring_seal *seal = ring_seal_of(vault, sub->page);
	bool blank = seal->word == RING_SEAL_BLANK;

	sub->length = !blank && !is_sound(seal, sub->page);
	sub->seq = blank || sub->length ? 0 : 2 * seal->seq;
	return sub->length;
}

static int __init by_rank(const void *a, const void *b)
{
	u64 x = ((const struct ring_sub *)a)->seq, y = ((const struct ring_sub *)b)->seq;

	return (x > y) - (x < y);
}

/* How many pages are missing between the sound @sub and the next. */
static u64 __init gap_after(const struct ring_sub *sub)
{
	return (sub[1].seq - sub->seq) / 2 - 1;
}

static void __init find_run(struct salvage *s)
{
	for (s->first = s->end; s->first != s->free && s->first[-1].seq; s->first--) {
		u64 gap = s->first == s->end ? 0 : gap_after(s->first - 1);

		if (gap > s->unplaced)
			break;
		s->unplaced -= gap;
	}
	for (struct ring_sub *sub = s->free; sub != s->first; sub++)
		sub->seq = 0;
}

static void __init add_note(struct salvage *s, u64 rank, u64 stamp)
{
	struct ring_sub *note = s->free++;
	unsigned int size;

	/* More notes than damaged pages: the oldest page was the consumer's after all. */
	if (note == s->first)
		s->first++;
	ring_seal_of(s->vault, note->page)->word = RING_SEAL_BLANK;
	note->seq = rank;
	note->page->stamp = stamp;
	size = s->heir->tell_of_damage(note->page->data + sizeof(u32));
	ring_put_header((u32 *)note->page->data, size, 0);
	ring_seal_to(s->vault, note, sizeof(u32) + size);
}

static void __init add_note_after(struct salvage *s, const struct ring_sub *sub)
{
	struct ring_cursor at = { .stamp = sub->page->stamp };

	ring_skip(sub->page, (u32)ring_seal_of(s->vault, sub->page)->word, &at);
	add_note(s, sub->seq + 1, at.stamp);
}

/* The ends of the run show no break, so there the damaged pages' own seqs are believed. */
static void __init add_notes(struct salvage *s, unsigned int damaged)
{
	const struct ring_sub *last = s->end - 1;
	unsigned int older = 0, newer = 0;

	for (const struct ring_sub *sub = s->free; sub != s->first; sub++) {
		u64 seq = ring_seal_of(s->vault, sub->page)->seq;

		older += sub->length && seq < s->first->seq / 2;
		newer += sub->length && seq - last->seq / 2 - 1 < damaged;
	}
	if (newer || s->unplaced > older)
		add_note_after(s, last);
	for (const struct ring_sub *sub = last - 1; sub >= s->first; sub--)
		if (gap_after(sub))
			add_note_after(s, sub);
	if (s->unplaced && older && s->free != s->first)
		add_note(s, 1, s->first->page->stamp);
}

/*
 * Sorts the sub-buffers of @lane, oldest first, and returns the id of the first that is
 * to be kept. That is never 0, which is for the next consumer.
 */
unsigned int __init ring_salvage(struct ring_lane *lane, struct ring_vault *vault,
				 const struct ring_heir *heir)
{
	struct ring_sub *subs = lane->store.subs;
	unsigned int count = lane->store.count + 1, damaged = 0, id;
	struct salvage s = { vault, heir, .end = subs + count, .free = subs };

	for (id = 0; id < count; id++)
		damaged += give_rank(vault, &subs[id]);
	sort(subs, count, sizeof(*subs), by_rank, NULL);
	s.unplaced = damaged;
	find_run(&s);

	if (damaged) {
		pr_warn("%s: %u of CPU %d's %u pages are damaged, and dropped; the trace says where\n",
			heir->name, damaged, lane->cpu, count);
		if (s.first == s.end)
			add_note(&s, 1, 0);
		else
			add_notes(&s, damaged);
		sort(subs, count, sizeof(*subs), by_rank, NULL);
	}
	for (id = 1; id < count && !subs[id].seq; id++)
		;
	return id;
}
