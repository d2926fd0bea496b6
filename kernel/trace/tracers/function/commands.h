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

int commands_order(struct trace_txn *txn, struct trace_array *tr, const char *functions,
		   const char *command, struct refusal *why);
void commands_prune(void);	/* removes those whose functions have all been unloaded */

/* Remove the commands of @tr whose action names @target. NULL stands for all of them. */
void commands_disarm_bound(struct trace_array *tr, const void *target);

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
