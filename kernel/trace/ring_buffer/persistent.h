/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring in memory that outlasts a reboot. The next kernel reads these layouts,
 * so a change needs a new RING_VAULT_VERSION, and a reader for the old one.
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

#define RING_VAULT_MAGIC	0x676e6972636172ffULL
#define RING_VAULT_VERSION	1

struct ring_label {
	u64 magic;
	u32 version;
	u32 page_size;
	u32 cpus;
	u32 subs;		/* for each CPU */
};

/**
 * struct ring_seal - what a sub-buffer holds
 * @word: RING_SEAL_BLANK, or the published length and, in the upper half, the sum
 *	  of the three members below, the page's stamp and that many bytes
 * @seq: its place among its lane's
 * @maker: the kernel that wrote it
 * @base: where that kernel was loaded
 */
struct ring_seal {
	u64 word;
	u64 seq;
	u64 maker;
	u64 base;
};

/* Not zero, so that wiped memory does not pass for a ring with nothing in it. */
#define RING_SEAL_BLANK		0x6b6e616c62ffffffULL

/* One lane's share. Its first records may be of other kernels, the next of earlier boots. */
struct ring_vault {
	struct ring_seal *seals;
	void *pages;
	u64 maker, base;
	u64 foreign, inherited;		/* the number of the first record that is not */
};

static __always_inline struct ring_seal *ring_seal_of(struct ring_vault *vault,
						      const struct ring_page *page)
{
	return &vault->seals[((const void *)page - vault->pages) / PAGE_SIZE];
}

/* Each step is one-to-one, so no change within a single word goes unseen. */
static __always_inline u32 ring_sum(u32 sum, const void *from, const void *to)
{
	for (const u32 *word = from; (const void *)word < to; word++) {
		sum = (sum ^ *word) * 0x9e3779b1;
		sum ^= sum >> 15;
	}
	return sum;
}

static __always_inline u32 ring_first_sum(const struct ring_seal *seal,
					  const struct ring_page *page)
{
	return ring_sum(ring_sum(0, &seal->seq, seal + 1), &page->stamp, &page->stamp + 1);
}

/* Makes the seal of @sub vouch for its first @end bytes. */
static __always_inline void ring_seal_to(struct ring_vault *vault, struct ring_sub *sub,
					 unsigned int end)
{
	struct ring_seal *seal = ring_seal_of(vault, sub->page);
	u64 word = seal->word;

	if (word == RING_SEAL_BLANK) {
		seal->seq = sub->seq;
		seal->maker = vault->maker;
		seal->base = vault->base;
		word = (u64)ring_first_sum(seal, sub->page) << 32;
	}
	word = ring_sum(word >> 32, sub->page->data + (u32)word, sub->page->data + end);
	/* For the next boot: the bytes reach memory before the word that vouches for them. */
	smp_store_release(&seal->word, word << 32 | end);
}

/* Before a sub-buffer is used again, or once its records have been consumed. */
static __always_inline void ring_unseal(struct ring_lane *lane, struct ring_sub *sub)
{
	if (unlikely(lane->vault))
		WRITE_ONCE(ring_seal_of(lane->vault, sub->page)->word, RING_SEAL_BLANK);
}

#endif /* _TRACE_RING_BUFFER_PERSISTENT_H */
