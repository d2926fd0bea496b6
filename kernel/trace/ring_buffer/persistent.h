/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Persistent buffers: ring buffers in memory that survives a reboot. The next kernel reads
 * these structures, so a change needs a new RB_PERSIST_VERSION, and code to read the old
 * one. The memory is laid out as:
 *
 *	header | a checksum for each sub-buffer | padding | each CPU's one-page sub-buffers | spare
 *
 * The spare bytes belong to the ring buffer's owner. Version 1 had the same layout, with more
 * sub-buffers, and left the few spare bytes unused.
 *
 * No other state of a per-CPU buffer is kept. A checksum covers every committed byte of its
 * sub-buffer, and is updated by a single store. So whenever the machine stops, each
 * checksum is either blank or correct, and any other value means that the memory is
 * damaged.
 *
 * Writers to a persistent buffer never take the fast path, which does not update checksums.
 */
#ifndef _TRACE_RING_BUFFER_PERSISTENT_H
#define _TRACE_RING_BUFFER_PERSISTENT_H

#include "ring_buffer.h"

#define RB_PERSIST_MAGIC	0x676e6972636172ffULL
#define RB_PERSIST_VERSION	2
#define RB_PERSIST_SPARE	(8 * min(PAGE_SIZE, 4096UL))	/* at least, if there is room */

struct rb_persist_header {
	u64 magic;
	u32 version;
	u32 page_size;
	u32 cpus;
	u32 subbufs;		/* for each CPU */
};

/**
 * struct rb_checksum - describes and verifies the contents of one sub-buffer
 * @word: RB_CSUM_BLANK, or the committed length and, in the upper half, the checksum
 *	  of the three members below, the page's timestamp and the committed bytes
 * @seq: the sub-buffer's sequence number
 * @build_id: identifies the kernel that wrote it
 * @base: the address at which that kernel was loaded
 */
struct rb_checksum {
	u64 word;
	u64 seq;
	u64 build_id;
	u64 base;
};

/* Not zero, so that zeroed memory is not mistaken for a valid, empty buffer. */
#define RB_CSUM_BLANK		0x6b6e616c62ffffffULL

/*
 * One CPU's part of the memory. Records numbered below @foreign were written by other
 * kernel builds, and those below @inherited by earlier boots.
 */
struct rb_persistent {
	struct rb_checksum *csums;
	void *pages;
	u64 build_id, base;
	u64 foreign, inherited;
};

static __always_inline struct rb_checksum *rb_csum_of(struct rb_persistent *persistent,
						      const struct rb_page *page)
{
	return &persistent->csums[((const void *)page - persistent->pages) / PAGE_SIZE];
}

/* Each step is a bijection, so any change within a single word changes the sum. */
static __always_inline u32 rb_csum_add(u32 sum, const void *from, const void *to)
{
	for (const u32 *word = from; (const void *)word < to; word++) {
		sum = (sum ^ *word) * 0x9e3779b1;
		sum ^= sum >> 15;
	}
	return sum;
}

static __always_inline u32 rb_csum_start(const struct rb_checksum *csum,
					 const struct rb_page *page)
{
	return rb_csum_add(rb_csum_add(0, &csum->seq, csum + 1), &page->ts, &page->ts + 1);
}

/* Extends the checksum of @subbuf to cover its first @end bytes. */
static __always_inline void rb_csum_update(struct rb_persistent *persistent, struct rb_subbuf *subbuf,
					   unsigned int end)
{
	struct rb_checksum *csum = rb_csum_of(persistent, subbuf->page);
	u64 word = csum->word;

	if (word == RB_CSUM_BLANK) {
		csum->seq = subbuf->seq;
		csum->build_id = persistent->build_id;
		csum->base = persistent->base;
		word = (u64)rb_csum_start(csum, subbuf->page) << 32;
	}
	word = rb_csum_add(word >> 32, subbuf->page->data + (u32)word, subbuf->page->data + end);
	/*
	 * Pairs with csum_valid() in the next boot, which needs no barrier. The data
	 * reaches memory before the checksum that covers it.
	 */
	smp_store_release(&csum->word, word << 32 | end);
}

/* Call before a sub-buffer is reused, or once its records have been consumed. */
static __always_inline void rb_csum_clear(struct rb_cpu_buffer *cpu_buffer, struct rb_subbuf *subbuf)
{
	if (unlikely(cpu_buffer->persistent))
		WRITE_ONCE(rb_csum_of(cpu_buffer->persistent, subbuf->page)->word, RB_CSUM_BLANK);
}

#endif /* _TRACE_RING_BUFFER_PERSISTENT_H */
