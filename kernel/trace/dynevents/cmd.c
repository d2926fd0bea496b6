// SPDX-License-Identifier: GPL-2.0
/* Commands that kernel code builds and runs, instead of writing them to a file. */
#include <linux/export.h>
#include <linux/slab.h>

#include "dynevents/dynevent.h"

int dynevent_run_locked(const struct dynevent_kind *kind, const char *text)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	size_t len = strlen(text);
	struct refusal why = {};
	DEFINE_TRACE_TXN(txn);
	int err;

	err = trace_txn_end(&txn, copy ? dynevent_apply(&txn, kind, copy, &why) : -ENOMEM, &why);
	if (err && why.text[0])
		trace_log_add(&trace_top_level.errors, why.who ?: "dynamic_events", why.text, text, len,
			      why.at >= copy && why.at <= copy + len ? why.at - copy : 0);
	return err;
}

int dynevent_run(const struct dynevent_kind *kind, const char *fmt, ...)
{
	char *text __free(kfree) = NULL;
	va_list args;

	va_start(args, fmt);
	text = kvasprintf(GFP_KERNEL, fmt, args);
	va_end(args);
	if (!text)
		return -ENOMEM;
	guard(mutex)(&trace_mutex);
	return dynevent_run_locked(kind, text);
}

void dynevent_cmd_init(struct dynevent_cmd *cmd, char *buf, int size, enum dynevent_type type,
		       dynevent_create_fn_t run)
{
	*cmd = (struct dynevent_cmd){ .type = type, .run_command = run };
	seq_buf_init(&cmd->seq, buf, max(size, 0));
}

int dynevent_cmd_printf(struct dynevent_cmd *cmd, enum dynevent_type type, const char *fmt, ...)
{
	va_list args;
	int full;

	if (cmd->type != type)
		return -EINVAL;
	if (!cmd->seq.size)
		return -E2BIG;
	va_start(args, fmt);
	full = seq_buf_vprintf(&cmd->seq, fmt, args);
	va_end(args);
	return full ? -E2BIG : 0;
}

/**
 * dynevent_create - create the event that a command defines
 * @cmd: initialized by synth_event_cmd_init() or kprobe_event_cmd_init()
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: 0, -E2BIG if part of the command did not fit into its buffer, -EINVAL if the command
 * is empty, or another errno, whose reason is in error_log.
 */
int dynevent_create(struct dynevent_cmd *cmd)
{
	if (seq_buf_has_overflowed(&cmd->seq))
		return -E2BIG;
	return seq_buf_used(&cmd->seq) ? cmd->run_command(cmd) : -EINVAL;
}
EXPORT_SYMBOL_GPL(dynevent_create);
