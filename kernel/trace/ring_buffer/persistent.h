/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring in memory that outlasts a reboot. The next kernel reads these layouts,
 * so a change needs a new RB_PERSIST_VERSION, and a reader for the old one.
 *
 *	label | a seal for each sub-buffer | ... | each CPU's sub-buffers, a page each
 *
 * Nothing else of a lane is kept. A seal vouches for every byte that has been
 * published in its sub-buffer, and changes by one store. So whenever the machine
 * stops, each seal is either blank or true, and any other is damaged.
 *
 * Writers of such a ring never take the inline path, which knows no seals.
 */
#ifndef _TRACE_RING_BUFFER_PERSISTENT_H
#define _TRACE_RING_BUFFER_PERSISTENT_H

#include "ring_buffer.h"

#define RB_PERSIST_MAGIC	0x676e6972636172ffULL
#define RB_PERSIST_VERSION	1

struct rb_persist_header {
	u64 magic;
	u32 version;
	u32 page_size;
	u32 cpus;
	u32 subbufs;		/* for each CPU */
};

/**
 * struct rb_checksum - what a sub-buffer holds
 * @word: RB_CSUM_BLANK, or the published length and, in the upper half, the sum
 *	  of the three members below, the page's stamp and that many bytes
 * @seq: its place among its lane's
 * @build_id: the kernel that wrote it
 * @base: where that kernel was loaded
 */
struct rb_checksum {
	u64 word;
	u64 seq;
	u64 build_id;
	u64 base;
};

/* Not zero, so that wiped memory does not pass for a ring with nothing in it. */
#define RB_CSUM_BLANK		0x6b6e616c62ffffffULL

/* One lane's share. Its first records may be of other kernels, the next of earlier boots. */
struct rb_persistent {
	struct rb_checksum *csums;
	void *pages;
	u64 build_id, base;
	u64 foreign, inherited;		/* the number of the first record that is not */
};

static __always_inline struct rb_checksum *rb_csum_of(struct rb_persistent *persistent,
						      const struct rb_page *page)
{
	return &persistent->csums[((const void *)page - persistent->pages) / PAGE_SIZE];
}

/* Each step is one-to-one, so no change within a single word goes unseen. */
static __always_inline u32 rb_csum_add(u32 sum, const void *from, const void *to)
{
	for (const u32 *word = from; (const void *)word < to; word++) {
		sum = (sum ^ *word) * 0x9e3779b1;
		sum ^= sum >> 15;
	}
	return sum;
}

static __always_inline u32 rb_csum_start(const struct rb_checksum *seal,
					 const struct rb_page *page)
{
	return rb_csum_add(rb_csum_add(0, &seal->seq, seal + 1), &page->ts, &page->ts + 1);
}

/* Makes the seal of @subbuf vouch for its first @end bytes. */
static __always_inline void rb_csum_update(struct rb_persistent *persistent, struct rb_subbuf *subbuf,
					   unsigned int end)
{
	struct rb_checksum *seal = rb_csum_of(persistent, subbuf->page);
	u64 word = seal->word;

	if (word == RB_CSUM_BLANK) {
		seal->seq = subbuf->seq;
		seal->build_id = persistent->build_id;
		seal->base = persistent->base;
		word = (u64)rb_csum_start(seal, subbuf->page) << 32;
	}
	word = rb_csum_add(word >> 32, subbuf->page->data + (u32)word, subbuf->page->data + end);
	/* For the next boot: the bytes reach memory before the word that vouches for them. */
	smp_store_release(&seal->word, word << 32 | end);
}

/* Before a sub-buffer is used again, or once its records have been consumed. */
static __always_inline void rb_csum_clear(struct rb_cpu_buffer *cpu_buffer, struct rb_subbuf *subbuf)
{
	if (unlikely(cpu_buffer->persistent))
		WRITE_ONCE(rb_csum_of(cpu_buffer->persistent, subbuf->page)->word, RB_CSUM_BLANK);
}

#endif /* _TRACE_RING_BUFFER_PERSISTENT_H */
