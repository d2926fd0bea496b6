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
 * struct function_list - the list of functions that a file edits
 * @sites: returns the list; called with ftrace_lock held
 * @filters: returns the ftrace_filters that the list is part of. If this is NULL, the list
 *	belongs to no ftrace_ops, and a callback tests it directly.
 * @changed: optional; called after each change, with trace_mutex held but not ftrace_lock
 * @blank: the comment that is shown while the list is blank
 * @commands: the file also accepts and shows the instance's function commands
 * @excludes: it lists what is not traced, so a module's functions stay in it after a reload
 * @hides_applied: a ":mod:" word is not shown again when its module is unloaded
 */
struct function_list {
	struct ftrace_filter *(*sites)(const struct trace_node *node);
	struct ftrace_filters *(*filters)(const struct trace_node *node);
	void (*changed)(const struct trace_node *node);
	const char *blank;
	bool commands;
	bool excludes;
	bool hides_applied;
};

/* The line that a reader is at. */
struct function_cursor {
	struct ftrace_region *region;
	unsigned int index;
	const struct ftrace_mod_word *word;
	const struct function_cmd *cmd;
};

extern const struct seq_operations trace_function_seq_ops;
extern const struct list_ops trace_function_list_ops;

#define FUNCTION_LIST_FILE(function_list)		\
	.data = &(function_list),			\
	.seq_ops = &trace_function_seq_ops,		\
	.seq_size = sizeof(struct function_cursor),	\
	.list = &trace_function_list_ops

/* Prints "name" or "name [module]". The caller holds ftrace_lock. */
int trace_function_show_name(struct seq_file *m, struct ftrace_region *region, unsigned int index);

#endif /* _TRACE_TRACERS_FUNCTION_LIST_H */
