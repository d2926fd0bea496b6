/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Function commands: actions that run whenever a function is called.
 *
 *	[!]FUNCTIONS:COMMAND[:ARGUMENT...][:COUNT]
 *
 * The functions that change commands need trace_mutex, and take ftrace_lock themselves.
 */
#ifndef _TRACE_TRACERS_FUNCTION_COMMANDS_H
#define _TRACE_TRACERS_FUNCTION_COMMANDS_H

#include "core/instance.h"
#include "ftrace/ops/ops.h"

int trace_function_cmd_add(struct trace_txn *txn, struct trace_array *tr, const char *functions,
			   const char *command, enum ftrace_keep keep, struct refusal *why);
void trace_function_cmd_prune(void);	/* removes commands that can never run again */

/* Remove the commands of @tr whose action names @target. NULL stands for all of them. */
void trace_function_cmd_remove(struct trace_array *tr, const void *target);

static inline void trace_function_cmd_remove_all(struct trace_array *tr)
{
	trace_function_cmd_remove(tr, NULL);
}

/* A registered command with its set of functions. Listing commands needs only ftrace_lock. */
struct function_cmd;

const struct function_cmd *trace_function_cmd_at(const struct trace_array *tr, unsigned int number);
const struct ftrace_filter *trace_function_cmd_sites(const struct function_cmd *cmd);
long trace_function_cmd_count(const struct function_cmd *cmd, unsigned long ip);
void trace_function_cmd_show(struct seq_file *m, const struct function_cmd *cmd, long count);

#endif /* _TRACE_TRACERS_FUNCTION_COMMANDS_H */
