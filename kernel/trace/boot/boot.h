/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_BOOT_BOOT_H
#define _TRACE_BOOT_BOOT_H

#include "core/instance.h"

struct seq_buf;
struct trace_event_file;
struct xbc_node;

void cmdline_apply_early(void);
void crash_watch_init(void);

/* settings.c. All but boot_parse_size() need trace_mutex. */

extern bool boot_chose_clock;	/* for the top level */

typedef int (*boot_setter)(struct trace_array *tr, char *item, struct refusal *why);

/* A refusal is told in the kernel log. */
void boot_apply(struct trace_array *tr, const char *parameter, char *item, boot_setter apply);

int boot_set_tracer(struct trace_array *tr, char *name, struct refusal *why);
int boot_set_clock(struct trace_array *tr, char *name, struct refusal *why);
int boot_set_option(struct trace_array *tr, char *word, struct refusal *why);
int boot_add_filter(struct trace_array *tr, char *pattern, struct refusal *why);
int boot_add_notrace(struct trace_array *tr, char *pattern, struct refusal *why);
int boot_switch_events(struct trace_array *tr, char *text, struct refusal *why);
int boot_add_trigger(struct trace_event_file *file, char *text, struct refusal *why);
int boot_parse_size(const char *text, unsigned long *bytes, struct refusal *why);
int boot_check_instance_name(const char *name, struct refusal *why);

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
