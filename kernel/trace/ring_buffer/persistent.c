// SPDX-License-Identifier: GPL-2.0
/* Laying a ring out in memory that outlasts a reboot, and taking over what was left there. */
#define pr_fmt(fmt) "tracing: " fmt

#include <linux/bitfield.h>
#include <linux/slab.h>

#include "cpu_buffer.h"

/* As if the lane had just written and published the sub-buffer. */
static void __init inherit(struct rb_cpu_buffer *cpu_buffer, unsigned int id, const struct rb_boot_info *info)
{
	struct rb_subbuf *subbuf = &cpu_buffer->store.subbufs[id], *before = cpu_buffer->commit_page;
	struct rb_persistent *persistent = cpu_buffer->persistent, as = *persistent;
	struct rb_checksum *seal = rb_csum_of(persistent, subbuf->page);
	struct rb_cursor at = {};
	struct rb_record record;

	subbuf->seq = cpu_buffer->reader_page->seq + id;
	subbuf->first = cpu_buffer->records;
	subbuf->start = before->start + before->length;
	subbuf->length = (u32)seal->word;
	subbuf->page->commit = subbuf->length;

	rb_csum_clear(cpu_buffer, subbuf);
	for (; rb_seek(subbuf->page, subbuf->length, &at, &record); rb_step(subbuf->page, &at, &record))
		if (seal->build_id == info->build_id && seal->base != info->base)
			info->rebase((void *)record.data, record.size, seal->base);
	subbuf->records = at.number;
	cpu_buffer->records += at.number;

	persistent->inherited = cpu_buffer->records;
	if (seal->build_id != info->build_id) {
		persistent->foreign = cpu_buffer->records;
		as.build_id = seal->build_id;
		as.base = seal->base;
	}
	rb_csum_update(&as, subbuf, subbuf->length);

	*rb_slot(&cpu_buffer->store, subbuf->seq) = rb_slot_word(subbuf->seq, id);
	cpu_buffer->commit_page = subbuf;
	cpu_buffer->page = subbuf->page;
	cpu_buffer->commit_seq = subbuf->seq;
	cpu_buffer->tail = FIELD_PREP(RB_TAIL_SEQ, subbuf->seq) | RB_TAIL_FULL | subbuf->length;
}

static void __init take_over(struct rb_cpu_buffer *cpu_buffer, struct rb_persistent *persistent, bool labelled,
			     const struct rb_boot_info *info)
{
	struct rb_store *store = &cpu_buffer->store;
	unsigned int first;

	for (unsigned int id = 0; id <= store->count; id++)
		store->subbufs[id].page = persistent->pages + id * PAGE_SIZE;
	first = labelled ? rb_recover(cpu_buffer, persistent, info) : store->count + 1;

	/* Before it has its vault, or the reset would blank all seals. */
	rb_cpu_reset(cpu_buffer);
	cpu_buffer->persistent = persistent;
	rb_cpu_set_fast_path(cpu_buffer);

	for (unsigned int id = 0; id < first; id++)
		rb_csum_clear(cpu_buffer, &store->subbufs[id]);
	if (first <= store->count)
		cpu_buffer->oldest = cpu_buffer->reader_page->seq + first;
	for (unsigned int id = first; id <= store->count; id++)
		inherit(cpu_buffer, id, info);
}

static bool __init check_label(const struct rb_persist_header *found, const struct rb_persist_header *wanted,
			       const char *name)
{
	if (found->magic != wanted->magic)
		pr_info("%s: starts empty: its memory holds no ring, or a damaged one\n", name);
	else if (found->version != wanted->version)
		pr_warn("%s: earlier records are dropped: their format is version %u, not %u\n",
			name, found->version, wanted->version);
	else if (memcmp(found, wanted, sizeof(*found)))
		pr_warn("%s: earlier records are dropped: they are %u CPUs' %u pages of %u bytes\n",
			name, found->cpus, found->subbufs, found->page_size);
	else
		return true;
	return false;
}

/* The fewest bytes that rb_create_persistent() takes. */
size_t __init rb_persistent_min(void)
{
	return 2 * PAGE_SIZE + nr_cpu_ids * (RB_COUNT_MIN + 1) * (PAGE_SIZE + sizeof(struct rb_checksum));
}

/**
 * rb_create_persistent - make a ring that the next boot can read
 * @memory: page-aligned, and the ring's for good
 * @bytes: at least rb_persistent_min()
 * @info: who takes over the records that are there
 *
 * The ring cannot be resized, mapped, swapped or destroyed.
 *
 * Return: the ring, open and in overwrite mode; NULL if there is no memory.
 */
struct ring_buffer * __init rb_create_persistent(void *memory, size_t bytes, const struct rb_boot_info *info)
{
	size_t subs = min_t(size_t, RB_COUNT_MAX, (bytes - 2 * PAGE_SIZE) / nr_cpu_ids /
						  (PAGE_SIZE + sizeof(struct rb_checksum)));
	struct rb_persist_header *label = memory, wanted = {
		RB_PERSIST_MAGIC, RB_PERSIST_VERSION, PAGE_SIZE, nr_cpu_ids, subs,
	};
	struct rb_checksum *seals = (void *)(label + 1);
	void *pages = PTR_ALIGN((void *)(seals + nr_cpu_ids * subs), PAGE_SIZE);
	struct rb_persistent *vaults __free(kfree) = kcalloc(nr_cpu_ids, sizeof(*vaults), GFP_KERNEL);
	struct ring_buffer *rb = vaults ? rb_create_pageless(subs - 1) : NULL;
	bool labelled;
	int cpu;

	if (!rb)
		return NULL;
	labelled = check_label(label, &wanted, info->name);
	for_each_possible_cpu(cpu) {
		vaults[cpu] = (struct rb_persistent){
			seals + cpu * subs, pages + cpu * subs * PAGE_SIZE, info->build_id, info->base,
		};
		take_over(rb_cpu(rb, cpu)->cpu_buffer, &vaults[cpu], labelled, info);
		atomic_andnot(RB_DISABLE_ABSENT, &rb_cpu(rb, cpu)->disabled);
	}
	*label = wanted;
	vaults = NULL;
	return rb;
}

/* Where the record with this @number comes from. Any context. */
enum rb_origin rb_origin(struct ring_buffer *rb, int cpu, u64 number)
{
	const struct rb_persistent *persistent = rb_cpu(rb, cpu)->cpu_buffer->persistent;

	if (number >= READ_ONCE(persistent->inherited))
		return RB_THIS_BOOT;
	return number >= READ_ONCE(persistent->foreign) ? RB_EARLIER_BOOT : RB_OTHER_KERNEL;
}

static unsigned int page_number(struct rb_persistent *persistent, const struct rb_subbuf *subbuf)
{
	return rb_csum_of(persistent, subbuf->page) - persistent->csums;
}

/* The caller frees it with kvfree(). NULL if there is no memory. */
struct rb_page_layout *rb_get_layout(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, cpu)->cpu_buffer;
	struct rb_store *store = &cpu_buffer->store;
	struct rb_page_layout *plan;
	u64 seq = 0, word;

	plan = kvmalloc(sizeof(*plan) + (store->count + 1) * sizeof(*plan->pages), GFP_KERNEL);
	if (!plan)
		return NULL;

	/* Only a consumer changes which sub-buffer a slot has. */
	guard(rb_cpu_buffer)(cpu_buffer);
	plan->oldest = page_number(cpu_buffer->persistent, rb_find_oldest(cpu_buffer, &seq, &word) ?: cpu_buffer->reader_page);
	plan->newest = page_number(cpu_buffer->persistent, READ_ONCE(cpu_buffer->commit_page));
	plan->count = store->count + 1;
	plan->pages[0] = page_number(cpu_buffer->persistent, cpu_buffer->reader_page);
	for (unsigned int i = 0; i < store->count; i++)
		plan->pages[i + 1] = page_number(cpu_buffer->persistent,
						 rb_slot_subbuf(store, READ_ONCE(store->slots[i])));
	return plan;
}
