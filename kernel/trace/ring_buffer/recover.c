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
	struct rb_persistent *persistent;
	const struct rb_boot_info *info;
	struct rb_subbuf *first, *end;	/* the run; those before it are free for notes */
	struct rb_subbuf *free;
	unsigned int unplaced;		/* damaged pages that no break in the run accounts for */
};

static bool __init is_sound(const struct rb_checksum *seal, const struct rb_page *page)
{
	u32 length = seal->word;

	return seal->seq && length <= rb_capacity(0) && length % 4 == 0 &&
	       rb_csum_add(rb_csum_start(seal, page), page->data, page->data + length) == seal->word >> 32;
}

/* Returns whether it is damaged. */
static bool __init give_rank(struct rb_persistent *persistent, struct rb_subbuf *subbuf)
{
	const struct rb_checksum *seal = rb_csum_of(persistent, subbuf->page);
	bool blank = seal->word == RB_CSUM_BLANK;

	subbuf->length = !blank && !is_sound(seal, subbuf->page);
	subbuf->seq = blank || subbuf->length ? 0 : 2 * seal->seq;
	return subbuf->length;
}

static int __init by_rank(const void *a, const void *b)
{
	u64 x = ((const struct rb_subbuf *)a)->seq, y = ((const struct rb_subbuf *)b)->seq;

	return (x > y) - (x < y);
}

/* How many pages are missing between the sound @subbuf and the next. */
static u64 __init gap_after(const struct rb_subbuf *subbuf)
{
	return (subbuf[1].seq - subbuf->seq) / 2 - 1;
}

static void __init find_run(struct salvage *s)
{
	for (s->first = s->end; s->first != s->free && s->first[-1].seq; s->first--) {
		u64 gap = s->first == s->end ? 0 : gap_after(s->first - 1);

		if (gap > s->unplaced)
			break;
		s->unplaced -= gap;
	}
	for (struct rb_subbuf *subbuf = s->free; subbuf != s->first; subbuf++)
		subbuf->seq = 0;
}

static void __init add_note(struct salvage *s, u64 rank, u64 ts)
{
	struct rb_subbuf *note = s->free++;
	unsigned int size;

	/* More notes than damaged pages: the oldest page was the consumer's after all. */
	if (note == s->first)
		s->first++;
	rb_csum_of(s->persistent, note->page)->word = RB_CSUM_BLANK;
	note->seq = rank;
	note->page->ts = ts;
	size = s->info->fill_damage_record(note->page->data + sizeof(u32));
	rb_write_header((u32 *)note->page->data, size, 0);
	rb_csum_update(s->persistent, note, sizeof(u32) + size);
}

static void __init add_note_after(struct salvage *s, const struct rb_subbuf *subbuf)
{
	struct rb_cursor at = { .ts = subbuf->page->ts };

	rb_skip(subbuf->page, (u32)rb_csum_of(s->persistent, subbuf->page)->word, &at);
	add_note(s, subbuf->seq + 1, at.ts);
}

/* The ends of the run show no break, so there the damaged pages' own seqs are believed. */
static void __init add_notes(struct salvage *s, unsigned int damaged)
{
	const struct rb_subbuf *last = s->end - 1;
	unsigned int older = 0, newer = 0;

	for (const struct rb_subbuf *subbuf = s->free; subbuf != s->first; subbuf++) {
		u64 seq = rb_csum_of(s->persistent, subbuf->page)->seq;

		older += subbuf->length && seq < s->first->seq / 2;
		newer += subbuf->length && seq - last->seq / 2 - 1 < damaged;
	}
	if (newer || s->unplaced > older)
		add_note_after(s, last);
	for (const struct rb_subbuf *subbuf = last - 1; subbuf >= s->first; subbuf--)
		if (gap_after(subbuf))
			add_note_after(s, subbuf);
	if (s->unplaced && older && s->free != s->first)
		add_note(s, 1, s->first->page->ts);
}

/*
 * Sorts the sub-buffers of @cpu_buffer, oldest first, and returns the id of the first that is
 * to be kept. That is never 0, which is for the next consumer.
 */
unsigned int __init rb_recover(struct rb_cpu_buffer *cpu_buffer, struct rb_persistent *persistent,
			       const struct rb_boot_info *info)
{
	struct rb_subbuf *subs = cpu_buffer->store.subbufs;
	unsigned int count = cpu_buffer->store.count + 1, damaged = 0, id;
	struct salvage s = { persistent, info, .end = subs + count, .free = subs };

	for (id = 0; id < count; id++)
		damaged += give_rank(persistent, &subs[id]);
	sort(subs, count, sizeof(*subs), by_rank, NULL);
	s.unplaced = damaged;
	find_run(&s);

	if (damaged) {
		pr_warn("%s: %u of CPU %d's %u pages are damaged, and dropped; the trace says where\n",
			info->name, damaged, cpu_buffer->cpu, count);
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
