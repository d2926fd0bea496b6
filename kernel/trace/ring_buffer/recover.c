// SPDX-License-Identifier: GPL-2.0
/*
 * Deciding which pages of a persistent buffer to keep from an earlier boot, and their
 * order.
 *
 * The valid pages form a run of consecutive sequence numbers. A page before a gap in that
 * run was the reader page and is dropped, unless damaged pages account for the gap.
 * Wherever damaged pages belong, a marker takes their place: a page with one record that
 * reports the damage.
 *
 * During recovery, rb_subbuf.seq is a sort key: twice the sequence number stored with the
 * checksum, an odd number for a marker, or 0 if the page is not kept. rb_subbuf.length is 1
 * if the page is damaged, and 0 otherwise.
 */
#define pr_fmt(fmt) "tracing: " fmt

#include <linux/sort.h>

#include "cpu_buffer.h"

struct recovery {
	struct rb_persistent *persistent;
	const struct rb_boot_info *info;
	struct rb_subbuf *first, *end;	/* the run; pages before it can become markers */
	struct rb_subbuf *free;
	unsigned int unplaced;		/* damaged pages that match no gap in the run */
};

static bool __init csum_valid(const struct rb_checksum *csum, const struct rb_page *page)
{
	u32 length = csum->word;

	return csum->seq && length <= rb_capacity(0) && length % 4 == 0 &&
	       rb_csum_add(rb_csum_start(csum, page), page->data, page->data + length) ==
	       csum->word >> 32;
}

/* Returns whether the page is damaged. */
static bool __init set_sort_key(struct rb_persistent *persistent, struct rb_subbuf *subbuf)
{
	const struct rb_checksum *csum = rb_csum_of(persistent, subbuf->page);
	bool blank = csum->word == RB_CSUM_BLANK;

	subbuf->length = !blank && !csum_valid(csum, subbuf->page);
	subbuf->seq = blank || subbuf->length ? 0 : 2 * csum->seq;
	return subbuf->length;
}

static int __init compare_keys(const void *a, const void *b)
{
	u64 x = ((const struct rb_subbuf *)a)->seq, y = ((const struct rb_subbuf *)b)->seq;

	return (x > y) - (x < y);
}

/* How many pages are missing between the valid @subbuf and the next one. */
static u64 __init gap_after(const struct rb_subbuf *subbuf)
{
	return (subbuf[1].seq - subbuf->seq) / 2 - 1;
}

static void __init find_run(struct recovery *s)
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

static void __init add_marker(struct recovery *s, u64 key, u64 ts)
{
	struct rb_subbuf *marker = s->free++;
	unsigned int size;

	/* More markers than damaged pages: the oldest page was the reader page after all. */
	if (marker == s->first)
		s->first++;
	rb_csum_of(s->persistent, marker->page)->word = RB_CSUM_BLANK;
	marker->seq = key;
	marker->page->ts = ts;
	size = s->info->fill_damage_record(marker->page->data + sizeof(u32));
	rb_write_header((u32 *)marker->page->data, size, 0);
	rb_csum_update(s->persistent, marker, sizeof(u32) + size);
}

static void __init add_marker_after(struct recovery *s, const struct rb_subbuf *subbuf)
{
	struct rb_cursor at = { .ts = subbuf->page->ts };

	rb_skip(subbuf->page, (u32)rb_csum_of(s->persistent, subbuf->page)->word, &at);
	add_marker(s, subbuf->seq + 1, at.ts);
}

/*
 * Damage at either end of the run leaves no gap, so there the sequence numbers of the
 * damaged pages themselves are trusted.
 */
static void __init add_markers(struct recovery *s, unsigned int damaged)
{
	const struct rb_subbuf *last = s->end - 1;
	unsigned int older = 0, newer = 0;

	for (const struct rb_subbuf *subbuf = s->free; subbuf != s->first; subbuf++) {
		u64 seq = rb_csum_of(s->persistent, subbuf->page)->seq;

		older += subbuf->length && seq < s->first->seq / 2;
		newer += subbuf->length && seq - last->seq / 2 - 1 < damaged;
	}
	/* The first page becomes the reader page, so a marker for older damage needs a second. */
	if (newer || s->unplaced > older || (s->unplaced && s->first - s->free < 2))
		add_marker_after(s, last);
	for (const struct rb_subbuf *subbuf = last - 1; subbuf >= s->first; subbuf--)
		if (gap_after(subbuf))
			add_marker_after(s, subbuf);
	if (s->unplaced && older && s->free != s->first)
		add_marker(s, 1, s->first->page->ts);
}

/*
 * Sorts the sub-buffers of @cpu_buffer, oldest first, and returns the id of the first one
 * to keep. That is never 0, which becomes the reader page.
 */
unsigned int __init rb_recover(struct rb_cpu_buffer *cpu_buffer, struct rb_persistent *persistent,
			       const struct rb_boot_info *info)
{
	struct rb_subbuf *subbufs = cpu_buffer->store.subbufs;
	unsigned int count = cpu_buffer->store.count + 1, damaged = 0, id;
	struct recovery s = { persistent, info, .end = subbufs + count, .free = subbufs };

	for (id = 0; id < count; id++)
		damaged += set_sort_key(persistent, &subbufs[id]);
	sort(subbufs, count, sizeof(*subbufs), compare_keys, NULL);
	s.unplaced = damaged;
	find_run(&s);

	if (damaged) {
		pr_warn("%s: %u of CPU %d's %u pages are damaged, and dropped; the trace says where\n",
			info->name, damaged, cpu_buffer->cpu, count);
		if (s.first == s.end)
			add_marker(&s, 1, 0);
		else
			add_markers(&s, damaged);
		sort(subbufs, count, sizeof(*subbufs), compare_keys, NULL);
	}
	for (id = 1; id < count && !subbufs[id].seq; id++)
		;
	return id;
}
