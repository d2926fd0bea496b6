/* SPDX-License-Identifier: GPL-2.0 */
/* The files under events/, as event_files.c gives them to event_tree.c. */
#ifndef _TRACE_EVENTS_FILES_H
#define _TRACE_EVENTS_FILES_H

#include "events/events.h"
#include "fs/fs.h"

/* The folder of one system in an instance, or with a NULL @name, events/ itself. */
struct event_group {
	struct trace_array *tr;
	const char *name;
	char *filter;		/* the last text that its filter file took */
	struct eventfs_inode *dir;
	struct hlist_node link;
	unsigned int members;
	refcount_t refs;	/* the instance's, and the folder's */
	bool gone;
};

/* A node's data is a struct trace_event_file for the first, a struct event_group for the rest. */
extern struct trace_file event_dir_files[];
extern const struct trace_file event_system_files[], event_root_files[];

#define MAX_EVENT_DIR_FILES 8

int event_dir_add_file(const struct trace_file *file);

#endif /* _TRACE_EVENTS_FILES_H */
