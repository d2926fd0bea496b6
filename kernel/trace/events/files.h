/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of files under events/. files.c defines them, and tree.c creates the directories. */
#ifndef _TRACE_EVENTS_FILES_H
#define _TRACE_EVENTS_FILES_H

#include "events/events.h"
#include "fs/fs.h"

/* The directory of one system in an instance or, with a NULL @name, events/ itself. */
struct event_group {
	struct trace_array *tr;
	const char *name;
	char *filter;		/* the text last accepted by its filter file */
	struct eventfs_inode *dir;
	struct hlist_node link;
	unsigned int members;
	refcount_t refs;	/* one for the instance, one for eventfs */
	bool in_backup;
	bool gone;
};

/*
 * node->data is a struct trace_event_file in the first table, and a struct event_group in the
 * others.
 */
extern struct trace_file event_dir_files[];
extern const struct trace_file event_system_files[], event_root_files[];

#define MAX_EVENT_DIR_FILES 10

int event_dir_add_file(const struct trace_file *file);

/* The text of files that remotes have too. */
void event_show_header_page(struct seq_file *m, unsigned int subbuf_size);
int event_show_header_event(struct seq_file *m, const struct trace_node *node);
void event_show_fields(struct seq_file *m, const struct trace_event_fields *table);

#endif /* _TRACE_EVENTS_FILES_H */
