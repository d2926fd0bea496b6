/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Function commands: something to do whenever a function is called.
 *
 *	[!]FUNCTIONS:COMMAND[:ARGUMENT...][:COUNT]
 *
 * All that is here needs trace_mutex, and takes sites_lock unless it says otherwise.
 */
#ifndef _TRACE_TRACERS_FUNCTION_COMMANDS_H
#define _TRACE_TRACERS_FUNCTION_COMMANDS_H

#include "core/instance.h"
#include "ftrace/ops/ops.h"

/**
 * struct function_command - a kind of command
 * @name: as it is written
 * @arguments: how many follow the name, such as 2 for "system:event"
 * @once: without a count it runs once for each function, rather than without limit
 * @bind: check @arguments, joined by colons, and get what @run needs as *@data
 * @unbind: undo that, once @run has finished for good
 * @wanted: whether a call now would do anything, and so is to use up a count
 * @run: in any context, with preemption off and recursion stopped
 * @link: in the list of kinds
 *
 * Of the callbacks only @run is needed.
 */
struct function_command {
	const char *name;
	unsigned int arguments;
	bool once;
	int (*bind)(struct trace_array *tr, const char *arguments, void **data,
		    struct refusal *why);
	void (*unbind)(struct trace_array *tr, void *data);
	bool (*wanted)(struct trace_array *tr, void *data);
	void (*run)(struct trace_array *tr, void *data, unsigned long ip);
	struct list_head link;
};

void function_command_register(struct function_command *command);	/* takes trace_mutex */

int commands_order(struct trace_txn *txn, struct trace_array *tr, const char *functions,
		   const char *command, struct refusal *why);
void commands_prune(void);	/* removes those whose functions have all been unloaded */

/* Remove the commands of @tr whose bind() gave @data. NULL stands for all of them. */
void commands_disarm_bound(struct trace_array *tr, const void *data);

static inline void commands_disarm_all(struct trace_array *tr)
{
	commands_disarm_bound(tr, NULL);
}

/* A command in force, on a set of functions. Listing them needs sites_lock alone. */
struct armed_command;

const struct armed_command *armed_command_at(const struct trace_array *tr, unsigned int number);
const struct site_filter *armed_command_sites(const struct armed_command *armed);
void armed_command_show(struct seq_file *m, const struct armed_command *armed, unsigned long ip);

#endif /* _TRACE_TRACERS_FUNCTION_COMMANDS_H */
