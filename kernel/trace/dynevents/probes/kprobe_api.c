// SPDX-License-Identifier: GPL-2.0
/* The in-kernel API of kprobe events, and the kprobe_event= boot parameter. */
#include <linux/export.h>
#include <linux/slab.h>

#include "core/boot_params.h"
#include "dynevents/probes/probes.h"

static int kprobe_run_command(struct dynevent_cmd *cmd)
{
	return dynevent_run(&probe_kprobe_kind.dynamic, "%s", seq_buf_str(&cmd->seq));
}

/**
 * kprobe_event_cmd_init - begin the definition of a kprobe event
 * @cmd: the command to initialize; pass it to kprobe_event_gen_cmd_start() or
 *	kretprobe_event_gen_cmd_start() next
 * @buf: holds the text of the command until kprobe_event_gen_cmd_end()
 * @size: size of @buf, usually MAX_DYNEVENT_CMD_LEN
 */
void kprobe_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int size)
{
	dynevent_cmd_init(cmd, buf, size, DYNEVENT_TYPE_KPROBE, kprobe_run_command);
}
EXPORT_SYMBOL_GPL(kprobe_event_cmd_init);

static int add_arguments(struct dynevent_cmd *cmd, va_list args)
{
	int err = cmd->type == DYNEVENT_TYPE_KPROBE ? 0 : -EINVAL;
	const char *arg;

	while (!err && (arg = va_arg(args, const char *)))
		err = dynevent_cmd_printf(cmd, DYNEVENT_TYPE_KPROBE, " %s", arg);
	return err;
}

/**
 * __kprobe_event_gen_cmd_start - start a definition with a name, a place and arguments
 * @cmd: initialized by kprobe_event_cmd_init()
 * @at_return: true for a return probe
 * @name: the name of the event, in the group "kprobes"
 * @place: as in kprobe_events. If NULL, no arguments may follow, and the first string that is
 *	added later must begin with the place.
 * @...: arguments as in kprobe_events, then NULL
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL.
 */
int __kprobe_event_gen_cmd_start(struct dynevent_cmd *cmd, bool at_return, const char *name,
				 const char *place, ...)
{
	va_list args;
	int err;

	va_start(args, place);
	if (!name || (!place && va_arg(args, const char *)))
		err = -EINVAL;
	else
		err = dynevent_cmd_printf(cmd, DYNEVENT_TYPE_KPROBE, "%c:%s/%s %s",
					  at_return ? 'r' : 'p', probe_kprobe_kind.group, name,
					  place ?: "");
	if (!err && place)
		err = add_arguments(cmd, args);
	va_end(args);
	return err;
}
EXPORT_SYMBOL_GPL(__kprobe_event_gen_cmd_start);

/**
 * __kprobe_event_add_fields - add arguments to the definition of a kprobe event
 * @cmd: a command that has been started and not yet ended
 * @...: arguments as in kprobe_events, then NULL
 *
 * Return: 0, -E2BIG if the buffer is full, or -EINVAL.
 */
int __kprobe_event_add_fields(struct dynevent_cmd *cmd, ...)
{
	va_list args;
	int err;

	va_start(args, cmd);
	err = add_arguments(cmd, args);
	va_end(args);
	return err;
}
EXPORT_SYMBOL_GPL(__kprobe_event_add_fields);

/**
 * kprobe_event_delete - remove a kprobe event
 * @name: "[GROUP/]EVENT"
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: 0, -ENOENT, or -EBUSY while the event is enabled or otherwise in use.
 */
int kprobe_event_delete(const char *name)
{
	return dynevent_run(&probe_kprobe_kind.dynamic, "-:%s", name);
}
EXPORT_SYMBOL_GPL(kprobe_event_delete);

BOOT_PARAM("kprobe_event=", boot_probes);

static int __init add_boot_probe(char *text, struct refusal *why)
{
	struct trace_event_call *call;
	struct dynevent_def *def;
	DEFINE_TRACE_TXN(txn);
	int err;

	guard(mutex)(&trace_mutex);
	err = dynevent_apply(&txn, &probe_kprobe_kind.dynamic, text, why);
	def = list_first_entry_or_null(&txn.changes, struct dynevent_def, change.link);
	if (err || !def || def->removing) {
		trace_txn_end(&txn, -ECANCELED, NULL);
		return err;
	}
	call = &def->event->call;
	trace_txn_end(&txn, 0, NULL);
	return event_file_enable(event_file_find(&trace_top_level, event_system(call), call->name),
				 true, why);
}

/* Definitions are separated by ';', and their words by ','. Each event is enabled. */
static int __init add_boot_probes(void)
{
	char *copy __free(kfree) = kstrdup(boot_probes, GFP_KERNEL);
	char *rest = copy, *def;

	while ((def = strsep(&rest, ";"))) {
		struct refusal why = {};
		int err = add_boot_probe(strreplace(def, ',', ' '), &why);

		if (err)
			pr_warn("tracing: kprobe_event: %s: %s (%pe)\n", def, why.text, ERR_PTR(err));
	}
	return 0;
}
postcore_initcall(add_boot_probes);
