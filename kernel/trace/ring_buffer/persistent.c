// SPDX-License-Identifier: GPL-2.0
/* Laying a ring out in memory that outlasts a reboot, and taking over what was left there. */
#define pr_fmt(fmt) "tracing: " fmt

#include <linux/bitfield.h>
#include <linux/slab.h>

#include "cpu_buffer.h"

/* As if the lane had just written and published the sub-buffer. */
static void __init inherit(struct ring_lane *lane, unsigned int id, const struct ring_heir *heir)
{
	struct ring_sub *sub = &lane->store.subs[id], *before = lane->open;
	struct ring_vault *vault = lane->vault, as = *vault;
	struct ring_seal *seal = ring_seal_of(vault, sub->page);
	struct ring_cursor at = {};
	struct ring_record record;

	sub->seq = lane->held->seq + id;
	sub->first = lane->records;
	sub->start = before->start + before->length;
	sub->length = (u32)seal->word;
	sub->page->commit = sub->length;

	ring_unseal(lane, sub);
	for (; ring_seek(sub->page, sub->length, &at, &record); ring_step(sub->page, &at, &record))
		if (seal->maker == heir->maker && seal->base != heir->base)
			heir->rebase((void *)record.data, record.size, seal->base);
	sub->records = at.number;
	lane->records += at.number;

	vault->inherited = lane->records;
	if (seal->maker != heir->maker) {
		vault->foreign = lane->records;
		as.maker = seal->maker;
		as.base = seal->base;
	}
	ring_seal_to(&as, sub, sub->length);

	*ring_slot(&lane->store, sub->seq) = ring_slot_word(sub->seq, id);
	lane->open = sub;
	lane->page = sub->page;
	lane->shown = sub->seq;
	lane->head = FIELD_PREP(RING_HEAD_SEQ, sub->seq) | RING_HEAD_SEALED | sub->length;
}

static void __init take_over(struct ring_lane *lane, struct ring_vault *vault, bool labelled,
			     const struct ring_heir *heir)
{
	struct ring_store *store = &lane->store;
	unsigned int first;

	for (unsigned int id = 0; id <= store->count; id++)
		store->subs[id].page = vault->pages + id * PAGE_SIZE;
	first = labelled ? ring_salvage(lane, vault, heir) : store->count + 1;

	/* Before it has its vault, or the reset would blank all seals. */
	ring_lane_reset(lane);
	lane->vault = vault;
	ring_lane_set_room(lane);

	for (unsigned int id = 0; id < first; id++)
		ring_unseal(lane, &store->subs[id]);
	if (first <= store->count)
		lane->oldest = lane->held->seq + first;
	for (unsigned int id = first; id <= store->count; id++)
		inherit(lane, id, heir);
}

static bool __init check_label(const struct ring_label *found, const struct ring_label *wanted,
			       const char *name)
{
	if (found->magic != wanted->magic)
		pr_info("%s: starts empty: its memory holds no ring, or a damaged one\n", name);
	else if (found->version != wanted->version)
		pr_warn("%s: earlier records are dropped: their format is version %u, not %u\n",
			name, found->version, wanted->version);
	else if (memcmp(found, wanted, sizeof(*found)))
		pr_warn("%s: earlier records are dropped: they are %u CPUs' %u pages of %u bytes\n",
			name, found->cpus, found->subs, found->page_size);
	else
		return true;
	return false;
}

/* The fewest bytes that ring_create_in() takes. */
size_t __init ring_vault_least(void)
{
	return 2 * PAGE_SIZE + nr_cpu_ids * (RING_COUNT_MIN + 1) * (PAGE_SIZE + sizeof(struct ring_seal));
}

/**
 * ring_create_in - make a ring that the next boot can read
 * @memory: page-aligned, and the ring's for good
 * @bytes: at least ring_vault_least()
 * @heir: who takes over the records that are there
 *
 * The ring cannot be resized, mapped, swapped or destroyed.
 *
 * Return: the ring, open and in overwrite mode; NULL if there is no memory.
 */
struct ring * __init ring_create_in(void *memory, size_t bytes, const struct ring_heir *heir)
{
	size_t subs = min_t(size_t, RING_COUNT_MAX, (bytes - 2 * PAGE_SIZE) / nr_cpu_ids /
						    (PAGE_SIZE + sizeof(struct ring_seal)));
	struct ring_label *label = memory, wanted = {
		RING_VAULT_MAGIC, RING_VAULT_VERSION, PAGE_SIZE, nr_cpu_ids, subs,
	};
	struct ring_seal *seals = (void *)(label + 1);
	void *pages = PTR_ALIGN((void *)(seals + nr_cpu_ids * subs), PAGE_SIZE);
	struct ring_vault *vaults __free(kfree) = kcalloc(nr_cpu_ids, sizeof(*vaults), GFP_KERNEL);
	struct ring *ring = vaults ? ring_create_pageless(subs - 1) : NULL;
	bool labelled;
	int cpu;

	if (!ring)
		return NULL;
	labelled = check_label(label, &wanted, heir->name);
	for_each_possible_cpu(cpu) {
		vaults[cpu] = (struct ring_vault){
			seals + cpu * subs, pages + cpu * subs * PAGE_SIZE, heir->maker, heir->base,
		};
		take_over(ring_cpu(ring, cpu)->lane, &vaults[cpu], labelled, heir);
		atomic_andnot(RING_GATE_ABSENT, &ring_cpu(ring, cpu)->gate);
	}
	*label = wanted;
	vaults = NULL;
	return ring;
}

/* Where the record with this @number comes from. Any context. */
enum ring_origin ring_origin(struct ring *ring, int cpu, u64 number)
{
	const struct ring_vault *vault = ring_cpu(ring, cpu)->lane->vault;

	if (number >= READ_ONCE(vault->inherited))
		return RING_THIS_BOOT;
	return number >= READ_ONCE(vault->foreign) ? RING_EARLIER_BOOT : RING_OTHER_KERNEL;
}

static unsigned int page_number(struct ring_vault *vault, const struct ring_sub *sub)
{
	return ring_seal_of(vault, sub->page) - vault->seals;
}

/* The caller frees it with kvfree(). NULL if there is no memory. */
struct ring_plan *ring_get_plan(struct ring *ring, int cpu)
{
	struct ring_lane *lane = ring_cpu(ring, cpu)->lane;
	struct ring_store *store = &lane->store;
	struct ring_plan *plan;
	u64 seq = 0, word;

	plan = kvmalloc(sizeof(*plan) + (store->count + 1) * sizeof(*plan->pages), GFP_KERNEL);
	if (!plan)
		return NULL;

	/* Only a consumer changes which sub-buffer a slot has. */
	guard(ring_lane)(lane);
	plan->oldest = page_number(lane->vault, ring_find_oldest(lane, &seq, &word) ?: lane->held);
	plan->newest = page_number(lane->vault, READ_ONCE(lane->open));
	plan->count = store->count + 1;
	plan->pages[0] = page_number(lane->vault, lane->held);
	for (unsigned int i = 0; i < store->count; i++)
		plan->pages[i + 1] = page_number(lane->vault,
						 ring_slot_sub(store, READ_ONCE(store->slots[i])));
	return plan;
}
