// SPDX-License-Identifier: GPL-2.0
/* Persistent instances: the ring buffer is in reserved memory, so it survives a reboot. */
#include <linux/io.h>
#include <linux/jhash.h>
#include <linux/kmsg_dump.h>
#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/panic_notifier.h>
#include <linux/range.h>
#include <linux/reboot.h>
#include <asm/sections.h>
#include <asm/trace_arch.h>
#include <linux/seq_file.h>

#include "boot/boot.h"
#include "core/record_types.h"
#include "events/events.h"
#include "fs/fs.h"
#include "output/fields.h"

#define MAX_BUFFERS 16

struct boot_buffer trace_boot_buffers[MAX_BUFFERS + 1];

/*
 * A machine reset may discard the CPU caches, so write the buffers back to memory. kmsg_dump()
 * calls this at an oops and before a reboot.
 */
static void flush_buffers(struct kmsg_dumper *dumper, struct kmsg_dump_detail *detail)
{
	/* Tracing the flush itself would overwrite the records that it is meant to save. */
	for_each_boot_buffer(reserved)
		rb_pause(reserved->rb, RB_ALL_CPUS);
	for_each_boot_buffer(reserved)
		for (size_t at = 0; at < reserved->size; at += PAGE_SIZE)
			arch_trace_flush_page(reserved->memory + at);
	for_each_boot_buffer(reserved)
		rb_resume(reserved->rb, RB_ALL_CPUS);
}

/* A kernel may spin forever after a panic, and would overwrite the records that led up to it. */
static int stop_on_panic(struct notifier_block *block, unsigned long event, void *unused)
{
	for_each_boot_buffer(reserved)
		rb_pause(reserved->rb, RB_ALL_CPUS);
	flush_buffers(NULL, NULL);
	return NOTIFY_DONE;
}

static int reboot_flush(struct notifier_block *block, unsigned long event, void *unused)
{
	flush_buffers(NULL, NULL);
	return NOTIFY_DONE;
}

static void __init register_buffer(struct ring_buffer *rb, void *memory, size_t size)
{
	static struct kmsg_dumper dumper = { .dump = flush_buffers, .max_reason = KMSG_DUMP_SHUTDOWN };
	static struct notifier_block panic_nb = { .notifier_call = stop_on_panic, .priority = INT_MAX };
	static struct notifier_block reboot = { .notifier_call = reboot_flush, .priority = INT_MIN };
	static int count __initdata;

	trace_boot_buffers[count] = (struct boot_buffer){ rb, memory, size };
	if (count++)
		return;
	atomic_notifier_chain_register(&panic_notifier_list, &panic_nb);
	/*
	 * Without CONFIG_PRINTK there are no kmsg dumpers. A reboot notifier is the second
	 * choice, because it runs earlier, before the drivers shut down.
	 */
	if (kmsg_dump_register(&dumper))
		register_reboot_notifier(&reboot);
}

/*
 * Fills in the record that stands for damaged pages, and returns its size. The trace shows
 * this function's name on that line, so it must not be __init.
 */
static unsigned int damaged_pages(void *record)
{
	static const char text[] __aligned(4) = "records were lost here\n";
	struct print_record *print = record;

	static_assert(sizeof(text) % 4 == 0);
	print->ent = (struct trace_entry){ .type = RECORD_PRINT };
	print->ip = (unsigned long)damaged_pages;
	memcpy(print->buf, text, sizeof(text));
	return sizeof(*print) + sizeof(text);
}

static void __init rebase_words(void *words, unsigned int bytes, unsigned long from)
{
	for (unsigned long *word = words; bytes >= sizeof(*word); bytes -= sizeof(*word), word++) {
		unsigned long offset = get_unaligned(word) - from;

		if (offset < _end - _text)
			put_unaligned((unsigned long)_text + offset, word);
	}
}

/* Relocates the kernel addresses in a record of the last boot, whose kernel was at @from. */
static void __init rebase(void *record, unsigned int record_size, u64 from)
{
	const struct trace_event_call *call = event_by_type(((struct trace_entry *)record)->type);
	const struct trace_event_fields *field;

	if (!call)
		return;
	for_each_field(field, event_fields(call)) {
		/*
		 * Callers and arguments extend to the end of the record, whatever the format
		 * says.
		 */
		if (!event_can_enable(call) && !strcmp(field->type, "unsigned long[]"))
			rebase_words(record + field->offset, max_t(int, record_size - field->offset, 0),
				     from);
		else if (field->size == (field->len ?: 1) * sizeof(long))
			rebase_words(record + field->offset, field->size, from);
	}
}

/* Identifies the build by its sizes and its banner, which has the release, number and time. */
static u64 __init kernel_build_id(void)
{
	return (u64)(_etext - _text) << 32 | jhash(linux_banner, strlen(linux_banner), _end - _text);
}

static int __init find_memory(char *memory, phys_addr_t *start, phys_addr_t *size,
			      struct refusal *why)
{
	char *rest;

	if (reserve_mem_find_by_name(memory, start, size))
		return 0;
	*start = memparse(memory, &rest);
	if (rest == memory || *rest != ':')
		return refuse(why, -EINVAL, "'%s' is neither a name of reserve_mem= nor ADDRESS:SIZE",
			      memory);
	*size = memparse(rest + 1, &rest);
	if (*rest || !*size || *start + *size < *start)
		return refuse(why, -EINVAL, "'%s' has no size, such as 4M, after the colon", memory);

	for (phys_addr_t at = *start; at < min(*start + *size, memblock_end_of_DRAM()); at += PAGE_SIZE)
		if (memblock_is_map_memory(at) && !memblock_is_reserved(at))
			return refuse(why, -EBUSY, "'%s' is in use as RAM; reserve it with memmap=", memory);
	return 0;
}

static int __init request_memory(char *memory, phys_addr_t *start, phys_addr_t *size,
				 struct refusal *why)
{
	static struct range taken[MAX_BUFFERS] __initdata;
	static int count __initdata;
	int err = find_memory(memory, start, size, why);

	if (err)
		return err;
	if (!PAGE_ALIGNED(*start))
		return refuse(why, -EINVAL, "'%s' does not start at a page", memory);
	if (*size < rb_persistent_min())
		return refuse(why, -EINVAL, "'%s' is too small: %u CPUs need %zu KiB", memory,
			      nr_cpu_ids, DIV_ROUND_UP(rb_persistent_min(), SZ_1K));

	for (int i = 0; i < count; i++)
		if (*start <= taken[i].end && taken[i].start < *start + *size)
			return refuse(why, -EBUSY, "'%s' holds another instance's buffer", memory);
	if (count == MAX_BUFFERS)
		return refuse(why, -ENOSPC, "'%s' is one more than %d such buffers", memory, MAX_BUFFERS);
	taken[count++] = (struct range){ *start, *start + *size - 1 };
	return 0;
}

struct trace_array * __init trace_boot_add_persistent(const char *name, char *memory,
						      struct refusal *why)
{
	const struct rb_boot_info info = {
		name, kernel_build_id(), (unsigned long)_text, rebase, damaged_pages,
	};
	phys_addr_t start, size;
	struct ring_buffer *rb;
	void *mapped;
	int err = request_memory(memory, &start, &size, why);

	if (err)
		return ERR_PTR(err);
	mapped = memremap(start, size, MEMREMAP_WB);
	if (!mapped)
		return ERR_PTR(refuse(why, -ENOMEM, "'%s' cannot be mapped", memory));
	rb = rb_create_persistent(mapped, size, &info);
	if (!rb) {
		memunmap(mapped);
		return ERR_PTR(-ENOMEM);
	}
	register_buffer(rb, mapped, size);
	pr_info("tracing: %s: its buffer is the %llu KiB at %pa\n", name, (u64)size / SZ_1K, &start);
	return trace_instance_add(name, rb);
}

/* The offsets that a client must add to old addresses: 0, since rebase() has relocated them. */
static int show_last_boot(struct seq_file *m, const struct trace_node *node)
{
	seq_puts(m, "text delta:\t0\ndata delta:\t0\n");
	return 0;
}

static int show_buffer_meta(struct seq_file *m, const struct trace_node *node)
{
	struct rb_page_layout *meta __free(kvfree) = rb_get_layout(node->tr->rb, node->cpu);

	if (!meta)
		return -ENOMEM;
	seq_printf(m, "head_buffer:   %u\ncommit_buffer: %u\n", meta->oldest, meta->newest);
	seq_printf(m, "subbuf_size:   %lu\nnr_subbufs:    %u\n", PAGE_SIZE, meta->count);
	for (unsigned int i = 0; i < meta->count && !seq_has_overflowed(m); i++)
		seq_printf(m, "buffer[%u]:    %u\n", i, meta->pages[i]);
	return 0;
}

static const struct trace_file persistent_files[] = {
	{ .name = "last_boot_info", .flags = FILE_PERSISTENT, .show = show_last_boot },
	{ .name = "buffer_meta", .flags = FILE_PERSISTENT | FILE_CPU_ONLY, .show = show_buffer_meta },
	{}
};
TRACE_FILES(persistent_files);
