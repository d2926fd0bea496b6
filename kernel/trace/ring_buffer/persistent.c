// SPDX-License-Identifier: GPL-2.0
/* Creating a ring buffer in memory that survives a reboot, with the records found there. */
#define pr_fmt(fmt) "tracing: " fmt

#include <linux/bitfield.h>
#include <linux/slab.h>

#include "cpu_buffer.h"

/* Adds a recovered sub-buffer to @cpu_buffer, as if it had just been written and committed. */
static void __init restore_subbuf(struct rb_cpu_buffer *cpu_buffer, unsigned int id,
				  const struct rb_boot_info *info)
{
	struct rb_subbuf *subbuf = &cpu_buffer->store.subbufs[id], *before = cpu_buffer->commit_page;
	struct rb_persistent *persistent = cpu_buffer->persistent, writer = *persistent;
	struct rb_checksum *csum = rb_csum_of(persistent, subbuf->page);
	struct rb_cursor at = { .ts = subbuf->page->ts };
	struct rb_record record;

	subbuf->seq = cpu_buffer->reader_page->seq + id;
	subbuf->first = cpu_buffer->records;
	subbuf->start = before->start + before->length;
	subbuf->length = (u32)csum->word;
	subbuf->page->commit = subbuf->length;

	rb_csum_clear(cpu_buffer, subbuf);
	for (; rb_seek(subbuf->page, subbuf->length, &at, &record); rb_step(subbuf->page, &at, &record))
		if (csum->build_id == info->build_id && info->rebase)
			info->rebase(info, &record, csum->base);
	subbuf->records = at.number;
	cpu_buffer->records += at.number;

	persistent->inherited = cpu_buffer->records;
	if (csum->build_id != info->build_id) {
		persistent->foreign = cpu_buffer->records;
		writer.build_id = csum->build_id;
		writer.base = csum->base;
	}
	rb_csum_update(&writer, subbuf, subbuf->length);

	*rb_slot(&cpu_buffer->store, subbuf->seq) = rb_slot_word(subbuf->seq, id);
	cpu_buffer->commit_page = subbuf;
	cpu_buffer->page = subbuf->page;
	cpu_buffer->commit_seq = subbuf->seq;
	cpu_buffer->tail = FIELD_PREP(RB_TAIL_SEQ, subbuf->seq) | RB_TAIL_FULL | subbuf->length;
}

static void __init attach_memory(struct rb_cpu_buffer *cpu_buffer, bool recover,
				 struct rb_persistent *persistent, const struct rb_boot_info *info)
{
	struct rb_store *store = &cpu_buffer->store;
	unsigned int first;

	for (unsigned int id = 0; id <= store->count; id++)
		store->subbufs[id].page = persistent->pages + id * PAGE_SIZE;
	first = recover ? rb_recover(cpu_buffer, persistent, info) : store->count + 1;

	/* Reset before setting ->persistent, or the reset would blank every checksum. */
	rb_cpu_reset(cpu_buffer);
	cpu_buffer->persistent = persistent;
	rb_cpu_set_fast_path(cpu_buffer);

	for (unsigned int id = 0; id < first; id++)
		rb_csum_clear(cpu_buffer, &store->subbufs[id]);
	if (first <= store->count)
		cpu_buffer->oldest = cpu_buffer->reader_page->seq + first;
	for (unsigned int id = first; id <= store->count; id++)
		restore_subbuf(cpu_buffer, id, info);
}

/* The sub-buffers for each CPU that leave at least @spare bytes. */
static size_t __init subbufs_in(size_t bytes, size_t spare)
{
	size_t each = nr_cpu_ids * (PAGE_SIZE + sizeof(struct rb_checksum));

	return clamp_t(size_t, (bytes - min(bytes, PAGE_SIZE + spare)) / each, RB_COUNT_MIN + 1,
		       RB_COUNT_MAX);
}

/* Memory that version 1 has laid out keeps that layout, since records cannot be moved safely. */
static struct rb_persist_header __init header_for(const struct rb_persist_header *found, size_t bytes)
{
	size_t first_version = subbufs_in(bytes, PAGE_SIZE);

	return (struct rb_persist_header){
		RB_PERSIST_MAGIC, RB_PERSIST_VERSION, PAGE_SIZE, nr_cpu_ids,
		found->magic == RB_PERSIST_MAGIC && found->subbufs == first_version ? first_version :
		subbufs_in(bytes, max(RB_PERSIST_SPARE, PAGE_SIZE)),
	};
}

static void * __init first_page(void *memory, const struct rb_persist_header *header)
{
	return PTR_ALIGN(memory + sizeof(*header) +
			 header->cpus * header->subbufs * sizeof(struct rb_checksum), PAGE_SIZE);
}

/* Where the bytes start that rb_create_persistent() leaves alone: about a page or more. */
void * __init rb_persistent_spare(void *memory, size_t bytes)
{
	struct rb_persist_header header = header_for(memory, bytes);

	return first_page(memory, &header) + header.cpus * header.subbufs * PAGE_SIZE;
}

static bool __init check_header(const struct rb_persist_header *found,
				const struct rb_persist_header *wanted, const char *name)
{
	if (found->magic != wanted->magic)
		pr_info("%s: starts empty: its memory holds no ring buffer, or a damaged one\n", name);
	else if (!found->version || found->version > wanted->version)
		pr_warn("%s: earlier records are dropped: their format is version %u, not 1 to %u\n",
			name, found->version, wanted->version);
	else if (found->page_size != wanted->page_size || found->cpus != wanted->cpus ||
		 found->subbufs != wanted->subbufs)
		pr_warn("%s: earlier records are dropped: their layout is %u CPUs with %u pages of %u bytes\n",
			name, found->cpus, found->subbufs, found->page_size);
	else
		return true;
	return false;
}

/* The minimum size of the memory for rb_create_persistent(). */
size_t __init rb_persistent_min(void)
{
	return 2 * PAGE_SIZE +
	       nr_cpu_ids * (RB_COUNT_MIN + 1) * (PAGE_SIZE + sizeof(struct rb_checksum));
}

/**
 * rb_create_persistent - create a ring buffer that the next boot can read
 * @memory: page-aligned; it belongs to the ring buffer from now on
 * @bytes: at least rb_persistent_min()
 * @info: how to recover the records that @memory holds
 *
 * The ring buffer cannot be resized, mapped or swapped. Only a backup can be destroyed.
 *
 * Return: The ring buffer, enabled and in overwrite mode, or NULL if there is no memory.
 */
struct ring_buffer * __init rb_create_persistent(void *memory, size_t bytes,
						 const struct rb_boot_info *info)
{
	struct rb_persist_header *header = memory, wanted = header_for(header, bytes);
	struct rb_checksum *csums = (void *)(header + 1);
	void *pages = first_page(memory, &wanted);
	size_t count = wanted.subbufs;
	struct rb_persistent *parts __free(kfree) = kcalloc(nr_cpu_ids, sizeof(*parts), GFP_KERNEL);
	struct ring_buffer *rb = parts ? rb_create_pageless(count - 1) : NULL;
	bool recover;
	int cpu;

	if (!rb)
		return NULL;
	recover = check_header(header, &wanted, info->name);
	for_each_possible_cpu(cpu) {
		parts[cpu] = (struct rb_persistent){
			csums + cpu * count, pages + cpu * count * PAGE_SIZE, info->build_id, info->base
		};
		attach_memory(rb_cpu(rb, cpu)->cpu_buffer, recover, &parts[cpu], info);
		atomic_andnot(RB_DISABLE_ABSENT, &rb_cpu(rb, cpu)->disabled);
	}
	*header = wanted;
	rb->parts = parts;
	parts = NULL;
	if (info->is_backup) {
		rb->backup = memory;
		rb_pause(rb, RB_ALL_CPUS);
	}
	return rb;
}

/* Which boot and kernel wrote the record with this @number. Any context. */
enum rb_origin rb_origin(struct ring_buffer *rb, int cpu, u64 number)
{
	const struct rb_persistent *persistent = rb_cpu(rb, cpu)->cpu_buffer->persistent;

	if (number >= READ_ONCE(persistent->inherited))
		return RB_THIS_BOOT;
	return number >= READ_ONCE(persistent->foreign) ? RB_EARLIER_BOOT : RB_OTHER_KERNEL;
}

static unsigned int page_number(struct rb_cpu_buffer *cpu_buffer, const struct rb_subbuf *subbuf)
{
	return rb_csum_of(cpu_buffer->persistent, subbuf->page) - cpu_buffer->persistent->csums;
}

/* Returns NULL if there is no memory. The caller frees the result with kvfree(). */
struct rb_page_layout *rb_get_layout(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, cpu)->cpu_buffer;
	struct rb_store *store = &cpu_buffer->store;
	struct rb_page_layout *layout;
	u64 seq = 0, word;

	layout = kvmalloc(sizeof(*layout) + (store->count + 1) * sizeof(*layout->pages), GFP_KERNEL);
	if (!layout)
		return NULL;

	/* Only a consumer changes which sub-buffer is in a slot, and the lock excludes it. */
	guard(rb_cpu_buffer)(cpu_buffer);
	layout->oldest = page_number(cpu_buffer, rb_find_oldest(cpu_buffer, &seq, &word) ?:
						 cpu_buffer->reader_page);
	layout->newest = page_number(cpu_buffer, READ_ONCE(cpu_buffer->commit_page));
	layout->count = store->count + 1;
	layout->pages[0] = page_number(cpu_buffer, cpu_buffer->reader_page);
	for (unsigned int i = 0; i < store->count; i++)
		layout->pages[i + 1] = page_number(cpu_buffer,
						   rb_slot_subbuf(store, READ_ONCE(store->slots[i])));
	return layout;
}
