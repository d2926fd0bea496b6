// SPDX-License-Identifier: GPL-2.0
/* Persistent instances: the ring buffer is in reserved memory, so it survives a reboot. */
#include <linux/io.h>
#include <linux/kmsg_dump.h>
#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/panic_notifier.h>
#include <linux/range.h>
#include <linux/reboot.h>
#include <asm/trace_arch.h>
#include <linux/vmalloc.h>

#include "boot/boot.h"
#include "core/instance.h"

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

static void __init register_buffer(const struct boot_buffer *buffer)
{
	static struct kmsg_dumper dumper = { .dump = flush_buffers, .max_reason = KMSG_DUMP_SHUTDOWN };
	static struct notifier_block panic_nb = { .notifier_call = stop_on_panic, .priority = INT_MAX };
	static struct notifier_block reboot = { .notifier_call = reboot_flush, .priority = INT_MIN };
	static int count __initdata;

	trace_boot_buffers[count] = *buffer;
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
	struct boot_buffer buffer = {};
	phys_addr_t start, size;
	int err = request_memory(memory, &start, &size, why);

	if (err)
		return ERR_PTR(err);
	buffer.size = size;
	buffer.memory = memremap(start, size, MEMREMAP_WB);
	if (!buffer.memory)
		return ERR_PTR(refuse(why, -ENOMEM, "'%s' cannot be mapped", memory));
	err = trace_boot_recover(&buffer, name, false);
	if (err) {
		memunmap(buffer.memory);
		return ERR_PTR(err);
	}
	register_buffer(&buffer);
	pr_info("tracing: %s: its buffer is the %llu KiB at %pa\n", name, (u64)size / SZ_1K, &start);
	return trace_instance_add(name, buffer.rb);
}

struct boot_buffer *trace_boot_buffer_of(const struct trace_array *tr)
{
	for_each_boot_buffer(reserved)
		if (reserved->rb == tr->rb)
			return reserved;
	return NULL;
}

/* A backup has a copy of what the instance @of has recovered, in ordinary memory. */
struct trace_array * __init trace_boot_add_backup(const char *name, const char *of, struct refusal *why)
{
	struct trace_array *tr = trace_instance_find(of);
	struct boot_buffer *original = tr ? trace_boot_buffer_of(tr) : NULL;
	struct boot_buffer copy = {};

	if (!tr)
		return ERR_PTR(refuse(why, -ENOENT, "no earlier trace_instance= is called '%s'", of));
	if (!original)
		return ERR_PTR(refuse(why, -EINVAL, "the instance '%s' is not in reserved memory", of));
	copy.size = original->size;
	copy.memory = vmalloc(copy.size);
	if (copy.memory)
		memcpy(copy.memory, original->memory, copy.size);
	if (!copy.memory || trace_boot_recover(&copy, name, true)) {
		vfree(copy.memory);
		return ERR_PTR(refuse(why, -ENOMEM, "no memory for a copy of '%s'", of));
	}
	tr = trace_instance_add(name, copy.rb);
	original->has_backup |= !IS_ERR(tr);
	return tr;
}
