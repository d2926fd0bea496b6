/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file that holds a list of functions, as set_ftrace_filter does:
 *
 *	static struct function_list my_list = { ... };
 *	{ .name = "my_file", .help = "...", FUNCTION_LIST_FILE(my_list) },
 */
#ifndef _TRACE_TRACERS_FUNCTION_LIST_H
#define _TRACE_TRACERS_FUNCTION_LIST_H

#include "fs/fs.h"
#include "ftrace/ops/ops.h"

#define ALL_FUNCTIONS_ENABLED	"#### all functions enabled ####"
#define NO_FUNCTIONS_DISABLED	"#### no functions disabled ####"

/**
 * struct function_list - what such a file edits
 * @sites: returns the list; called with ftrace_lock held
 * @pair: returns the hooks' pair that the list is part of. Without it, the
 *	  list is one that a callback tests for itself.
 * @changed: optional; called afterwards, under trace_mutex alone
 * @blank: the comment that is shown while the list is blank
 * @commands: the file takes and shows the instance's function commands too
 */
struct function_list {
	struct ftrace_filter *(*sites)(const struct trace_node *node);
	struct ftrace_filters *(*pair)(const struct trace_node *node);
	void (*changed)(const struct trace_node *node);
	const char *blank;
	bool commands;
};

/* Where a reader is. */
struct function_cursor {
	struct ftrace_region *region;
	unsigned int index;
	const struct ftrace_mod_filter *wait;
	const struct function_cmd *armed;
};

extern const struct seq_operations trace_function_seq_ops;
extern const struct list_ops trace_function_list_ops;

#define FUNCTION_LIST_FILE(function_list)		\
	.data = &(function_list),			\
	.seq_ops = &trace_function_seq_ops,		\
	.seq_size = sizeof(struct function_cursor),	\
	.list = &trace_function_list_ops

/* "name" or "name [module]", under ftrace_lock. */
int trace_function_show_name(struct seq_file *m, struct ftrace_region *region, unsigned int index);

#endif /* _TRACE_TRACERS_FUNCTION_LIST_H */
