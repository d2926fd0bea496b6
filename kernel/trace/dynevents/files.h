/* SPDX-License-Identifier: GPL-2.0 */
/* A file that lists, makes and removes the dynamic events of one kind. */
#ifndef _TRACE_DYNEVENTS_FILES_H
#define _TRACE_DYNEVENTS_FILES_H

#include "dynevents/dynevent.h"
#include "fs/fs.h"

extern const struct list_ops dynamic_list;
int dynamic_list_show(struct seq_file *m, const struct trace_node *node);

/* In a row: { .name = "kprobe_events", DYNAMIC_LIST(&kprobe_kind), .help = "..." } */
#define DYNAMIC_LIST(kind) \
	.flags = FILE_TOP_ONLY, .data = (kind), .show = dynamic_list_show, .list = &dynamic_list

#endif /* _TRACE_DYNEVENTS_FILES_H */
