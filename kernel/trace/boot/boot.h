/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_BOOT_BOOT_H
#define _TRACE_BOOT_BOOT_H

#include "core/boot_params.h"

struct seq_buf;
struct xbc_node;

void cmdline_apply_early(void);
void crash_watch_init(void);

/* cmdline.c: what bootconfig can set too. */
int boot_set_clock(struct trace_array *tr, char *name, struct refusal *why);
int boot_set_option(struct trace_array *tr, char *word, struct refusal *why);
int boot_parse_size(const char *text, unsigned long *bytes, struct refusal *why);

/* persistent.c. @memory is a name that reserve_mem= gave, or ADDRESS:SIZE. */
struct trace_array *boot_persistent_instance(const char *name, char *memory, struct refusal *why);

struct reserved_ring {
	struct ring *ring;
	void *memory;
	size_t size;
	void *copy;	/* during hibernation */
};

/* Made at boot, and kept for good. A NULL ring ends them. */
extern struct reserved_ring reserved_rings[];

#define for_each_reserved_ring(each) \
	for (struct reserved_ring *each = reserved_rings; each->ring; each++)

/* bootconfig_hist.c: spell the keys under @node as a trigger. */
int bootconfig_spell_hist(struct seq_buf *text, struct xbc_node *node, struct refusal *why);

#endif /* _TRACE_BOOT_BOOT_H */
