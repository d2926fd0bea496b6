/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers for tracefs files that list, create and remove dynamic events. */
#ifndef _TRACE_DYNEVENTS_FILES_H
#define _TRACE_DYNEVENTS_FILES_H

#include "dynevents/dynevent.h"
#include "fs/fs.h"

extern const struct list_ops dynevent_list;
int dynevent_list_show(struct seq_file *m, const struct trace_node *node);

/* For a file table: { .name = "kprobe_events", DYNEVENT_LIST(kind), .help = "..." } */
#define DYNEVENT_LIST(kind) \
	.flags = FILE_TOP_ONLY, .data = (kind), .show = dynevent_list_show, .list = &dynevent_list

#endif /* _TRACE_DYNEVENTS_FILES_H */
