/* SPDX-License-Identifier: GPL-2.0 */
/* Declarations that the files of boot/ share. */
#ifndef _TRACE_BOOT_BOOT_H
#define _TRACE_BOOT_BOOT_H

#include "core/boot_params.h"
#include "lib/saved_modules.h"

struct seq_buf;
struct xbc_node;

void trace_boot_cmdline(void);
void trace_boot_crash_init(void);

/* cmdline.c: settings that bootconfig uses too. */
int trace_boot_set_clock(struct trace_array *tr, char *name, struct refusal *why);
int trace_boot_set_option(struct trace_array *tr, char *word, struct refusal *why);
int trace_boot_parse_size(const char *text, unsigned long *bytes, struct refusal *why);

/* persistent.c. @memory is a name that reserve_mem= gave, or ADDRESS:SIZE. */
struct trace_array *trace_boot_add_persistent(const char *name, char *memory, struct refusal *why);
struct trace_array *trace_boot_add_backup(const char *name, const char *of, struct refusal *why);

struct boot_buffer {
	struct ring_buffer *rb;
	void *memory;
	size_t size;
	void *copy;	/* a copy of @memory, during hibernation */
	struct saved_modules modules;
	bool has_backup;
};

/* The persistent buffers. They are created at boot and never freed. A NULL @rb ends the array. */
extern struct boot_buffer trace_boot_buffers[];

#define for_each_boot_buffer(each) \
	for (struct boot_buffer *each = trace_boot_buffers; each->rb; each++)

struct boot_buffer *trace_boot_buffer_of(const struct trace_array *tr);	/* or NULL */

/* last_boot.c. This sets @buffer->rb, from the records in its memory. */
int trace_boot_recover(struct boot_buffer *buffer, const char *name, bool is_backup);

/* bootconfig_hist.c: formats the keys under @node as the text of a hist trigger. */
int trace_boot_format_hist(struct seq_buf *text, struct xbc_node *node, struct refusal *why);

#endif /* _TRACE_BOOT_BOOT_H */
