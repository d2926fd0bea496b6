/* SPDX-License-Identifier: GPL-2.0 */
/* A file that lists, makes and removes the dynamic events of one kind. */
#ifndef _TRACE_DYNEVENTS_FILES_H
#define _TRACE_DYNEVENTS_FILES_H

#include "dynevents/dynevent.h"
#include "fs/fs.h"

extern const struct list_ops dynevent_list;
int dynevent_list_show(struct seq_file *m, const struct trace_node *node);

/* In a row: { .name = "kprobe_events", DYNEVENT_LIST(&probe_kprobe_kind), .help = "..." } */
#define DYNEVENT_LIST(kind) \
	.flags = FILE_TOP_ONLY, .data = (kind), .show = dynevent_list_show, .list = &dynevent_list

#endif /* _TRACE_DYNEVENTS_FILES_H */
