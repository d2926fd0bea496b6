/* SPDX-License-Identifier: GPL-2.0 */
/* A file that holds a list of PIDs, as set_event_pid does. */
#ifndef _TRACE_FS_PIDS_H
#define _TRACE_FS_PIDS_H

#include "fs/fs.h"

/**
 * struct pid_file - the PID list that a file edits
 * @type: which of the filter's two lists
 * @filter: returns the instance's filter
 * @changed: called after a list was replaced
 * @shows_none: an empty list reads "no pid"
 */
struct pid_file {
	enum pid_list_type type;
	struct pid_filter *(*filter)(struct trace_array *tr);
	int (*changed)(struct trace_array *tr, struct refusal *why);
	bool shows_none;
};

extern const struct list_ops trace_fs_pid_ops;
int trace_fs_pid_show(struct seq_file *m, const struct trace_node *node);

/* Part of the initializer of a struct trace_file. It takes the members of a struct pid_file. */
#define PID_FILE(members...) \
	.show = trace_fs_pid_show, .list = &trace_fs_pid_ops, .data = &(struct pid_file){ members }

#endif /* _TRACE_FS_PIDS_H */
