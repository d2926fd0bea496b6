// SPDX-License-Identifier: GPL-2.0
/* Making the addresses in an earlier boot's records mean the same in this boot. */
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/seq_file.h>
#include <asm/sections.h>

#include "boot/boot.h"
#include "core/record_types.h"
#include "events/events.h"
#include "fs/fs.h"
#include "output/fields.h"

struct recovery {
	struct rb_boot_info info;
	struct saved_modules *modules;
};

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

static void __init rebase_word(struct saved_modules *modules, unsigned long *word, u64 ts, u64 from)
{
	unsigned long old = get_unaligned(word);

	put_unaligned(old - from < _end - _text ? old - from + (unsigned long)_text :
						  trace_saved_alias(modules, old, ts), word);
}

/* Replaces the addresses in a record of the last boot, whose kernel was at @from. */
static void __init rebase(const struct rb_boot_info *info, const struct rb_record *record, u64 from)
{
	const struct trace_event_call *call = event_by_type(((struct trace_entry *)record->data)->type);
	const struct trace_event_fields *field;

	if (!call)
		return;
	for_each_field(field, event_fields(call)) {
		/* Callers and arguments extend to the record's end, whatever the format says. */
		bool to_end = !event_can_enable(call) && !strcmp(field->type, "unsigned long[]");
		unsigned int end = to_end ? record->size : min(field->offset + field->size, record->size);

		if (!to_end && field->size != (field->len ?: 1) * sizeof(long))
			continue;
		for (unsigned int at = field->offset; at + sizeof(long) <= end; at += sizeof(long))
			rebase_word(container_of(info, struct recovery, info)->modules,
				    (void *)record->data + at, record->ts, from);
	}
}

/* Identifies the build by its sizes and its banner, which has the release, number and time. */
static u64 __init kernel_build_id(void)
{
	return (u64)(_etext - _text) << 32 | jhash(linux_banner, strlen(linux_banner), _end - _text);
}

int __init trace_boot_recover(struct boot_buffer *buffer, const char *name, bool is_backup)
{
	void *spare = rb_persistent_spare(buffer->memory, buffer->size);
	const struct recovery recovery = {
		{ name, kernel_build_id(), (unsigned long)_text, rebase, damaged_pages, is_backup },
		&buffer->modules,
	};

	trace_saved_open(&buffer->modules, spare, buffer->memory + buffer->size - spare,
			 lower_32_bits(recovery.info.build_id));
	buffer->rb = rb_create_persistent(buffer->memory, buffer->size, &recovery.info);
	if (!buffer->rb)
		return -ENOMEM;
	trace_saved_adopt(&buffer->modules);
	return 0;
}

static int save_module(struct notifier_block *block, unsigned long state, void *mod)
{
	guard(mutex)(&trace_mutex);
	for_each_boot_buffer(reserved)
		trace_saved_update(&reserved->modules, mod, state, rb_now(reserved->rb));
	return NOTIFY_OK;
}

/* The times in the table may be of another clock now, and no record needs them. */
static void prune_modules(struct trace_array *tr)
{
	struct boot_buffer *reserved = trace_boot_buffer_of(tr);

	if (reserved)
		trace_saved_prune(&reserved->modules);
}

static int __init last_boot_init(void)
{
	/* It runs last, since other notifiers may still call into a module that is going. */
	static struct notifier_block module_nb = { .notifier_call = save_module, .priority = INT_MIN };
	static struct instance_part part = { .cleared = prune_modules };

	if (!trace_boot_buffers->rb)
		return 0;
	return trace_part_register(&part) ?: register_module_notifier(&module_nb);
}
early_initcall(last_boot_init);

static bool has_old_records(struct ring_buffer *rb)
{
	struct rb_stats stats;
	int cpu;

	for_each_possible_cpu(cpu) {
		rb_get_stats(rb, cpu, &stats);
		if (stats.entries && rb_origin(rb, cpu, stats.read + stats.overrun) != RB_THIS_BOOT)
			return true;
	}
	return false;
}

/* Clients relocate old addresses by this, so it describes the records as rebase() has left them. */
static int show_last_boot(struct seq_file *m, const struct trace_node *node)
{
	if (!TRACE_LAST_BOOT_ADDRESSES) {
		seq_puts(m, "text delta:\t0\ndata delta:\t0\n");
	} else if (has_old_records(node->tr->rb)) {
		seq_printf(m, "%lx\t[kernel]\n",
			   kallsyms_show_value(m->file->f_cred) ? (unsigned long)_text : 0);
		trace_saved_show(m);
	} else {
		seq_puts(m, "# Current\n");
	}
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
	{ .name = "last_boot_info", .flags = FILE_PERSISTENT | FILE_BACKUP, .show = show_last_boot },
	{
		.name = "buffer_meta", .flags = FILE_PERSISTENT | FILE_BACKUP | FILE_CPU_ONLY,
		.show = show_buffer_meta,
	},
	{}
};
TRACE_FILES(persistent_files);
