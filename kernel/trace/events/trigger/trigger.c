// SPDX-License-Identifier: GPL-2.0
/*
 * The triggers of an event, and the commands that change them.
 *
 * One write may carry many commands. All of them take effect or none, and a later one may
 * depend on an earlier one. So a new trigger is attached to its file at once but does not fire
 * yet, and one to be removed is only marked. The transaction's changes are the triggers in
 * those two states, so it must end before trace_mutex is released.
 */
#include <linux/ctype.h>
#include <linux/seq_file.h>

#include "events/internal.h"
#include "events/trigger/trigger.h"
#include "lib/memory.h"

static LIST_HEAD(kinds);

void event_trigger_register(struct trigger_kind *kind)
{
	guard(mutex)(&trace_mutex);
	list_add_tail(&kind->link, &kinds);
}

int event_trigger_attach(struct trigger *trigger, struct trace_event_file *file, struct refusal *why)
{
	int err = event_soft_get(file, why);

	if (err)
		return err;
	trigger->file = file;
	INIT_LIST_HEAD(&trigger->change.link);
	list_add_tail_rcu(&trigger->link, &file->triggers);
	event_file_refresh(file);
	return 0;
}

void event_trigger_detach(struct trigger *trigger)
{
	if (!trigger->file)
		return;
	list_del_rcu(&trigger->link);
	event_soft_put(trigger->file);
	trigger->file = NULL;
}

struct trigger *event_trigger_next(const struct trigger *trigger, struct trace_event_file *file)
{
	struct trigger *next = list_entry(trigger ? trigger->link.next : file->triggers.next,
					  struct trigger, link);

	list_for_each_entry_from(next, &file->triggers, link)
		if (next->kind && !next->removing)
			return next;
	return NULL;
}

bool event_trigger_any_early(const struct trace_event_file *file)
{
	const struct trigger *trigger;

	list_for_each_entry(trigger, &file->triggers, link)
		if (trigger->early)
			return true;
	return false;
}

static void destroy_trigger(struct trigger *trigger)
{
	event_filter_free(trigger->filter);
	trigger->kind->free(trigger);
}

void event_trigger_free_list(struct list_head *removed)
{
	struct trigger *trigger, *next;

	if (!list_empty(removed))
		synchronize_rcu();
	list_for_each_entry_safe(trigger, next, removed, change.link)
		destroy_trigger(trigger);
}

static void remove_trigger(struct trigger *trigger, struct list_head *removed)
{
	event_trigger_detach(trigger);
	if (trigger->kind)
		list_move(&trigger->change.link, removed);
}

void event_trigger_remove_all(struct trace_event_file *file, struct list_head *removed)
{
	struct trigger *trigger, *next;

	list_for_each_entry_safe(trigger, next, &file->triggers, link)
		remove_trigger(trigger, removed);
}

/* Remove the triggers whose action targets @target. They can only be in the same instance. */
void event_trigger_remove_by_target(struct trace_event_file *target, struct list_head *removed)
{
	struct trace_event_file *file;
	struct trigger *pos, *next;

	if (!target->soft_refs)
		return;
	for_each_event_file(file, target->tr)
		list_for_each_entry_safe(pos, next, &file->triggers, link)
			if (event_trigger_action(pos) && event_trigger_action(pos)->target == target)
				remove_trigger(pos, removed);
}

static int end_triggers(struct list_head *changes, int err, struct refusal *why)
{
	bool commit = !err;
	struct trigger *trigger, *next;
	LIST_HEAD(removed);

	list_for_each_entry_safe(trigger, next, changes, change.link) {
		if (commit ? trigger->removing : trigger->pending) {
			remove_trigger(trigger, &removed);
			continue;
		}
		list_del_init(&trigger->change.link);
		trigger->removing = false;
		if (trigger->kind->finish)
			trigger->kind->finish(trigger, commit);
		/*
		 * Pairs with the acquire in fire_triggers(): a trigger that fires sees all
		 * that was set up before the commit.
		 */
		smp_store_release(&trigger->pending, false);
	}
	event_trigger_free_list(&removed);
	return err;
}

void event_trigger_touch(struct trace_txn *txn, struct trigger *trigger)
{
	if (list_empty(&trigger->change.link))
		trace_txn_add(txn, &trigger->change, end_triggers);
}

void event_trigger_mark_removed(struct trace_txn *txn, struct trigger *trigger)
{
	trigger->removing = true;
	event_trigger_touch(txn, trigger);
}

int event_trigger_add(struct trigger_command *cmd, struct trigger *trigger)
{
	int err;

	trigger->kind = cmd->kind;
	trigger->pending = true;
	err = enough_memory(1) ? event_trigger_attach(trigger, cmd->file, cmd->why) :
	      refuse(cmd->why, -ENOMEM, "too little memory is left for '%s'", cmd->name);
	if (err)
		destroy_trigger(trigger);
	else
		event_trigger_touch(cmd->txn, trigger);
	return err;
}

int event_trigger_command(struct trace_txn *txn, struct trace_event_file *file, char *text,
			  struct refusal *why)
{
	struct trigger_command cmd = {
		.txn = txn, .file = file, .removal = *text == '!', .why = why,
	};
	const struct trace_action_type *action;
	int len;

	lockdep_assert_held(&trace_mutex);
	cmd.text = text + cmd.removal;
	len = strcspn(cmd.text, ": \t");
	action = trace_action_find(cmd.text, len, ACTION_TRIGGER);
	if (action) {
		cmd.name = action->name;
		cmd.kind = &event_action_kind;
		return cmd.kind->command(&cmd);
	}
	list_for_each_entry(cmd.kind, &kinds, link) {
		cmd.name = cmd.kind->name;
		if (!strncmp(cmd.name, cmd.text, len) && !cmd.name[len])
			return cmd.kind->command(&cmd);
	}
	return refuse_at(why, cmd.text, -EINVAL,
			 "no trigger is called '%.*s'; an empty trigger file lists them",
			 min(len, 64), cmd.text);
}

void event_trigger_truncate(struct trace_txn *txn, struct trace_event_file *file)
{
	const struct trigger_kind *kind;

	event_action_kind.truncate(txn, file);
	list_for_each_entry(kind, &kinds, link)
		kind->truncate(txn, file);
}

struct event_filter *event_trigger_parse_filter(const struct trigger_command *cmd, char *text)
{
	if (!text)
		return NULL;
	text = skip_spaces(text);
	if (!str_has_prefix(text, "if") || !(isspace(text[2]) || text[2] == '('))
		return ERR_PTR(refuse_at(cmd->why, text, -EINVAL,
					 "'%.64s' is not \"if\" and a filter", text));
	return event_filter_compile(cmd->file->call, skip_spaces(text + 2), cmd->why);
}

void event_trigger_show_filter(struct seq_file *m, const struct trigger *trigger)
{
	if (trigger->filter)
		seq_printf(m, " if %s", event_filter_text(trigger->filter));
}

void event_trigger_show(struct seq_file *m, struct trace_event_file *file)
{
	const struct trace_action_type *action;
	const struct trigger_kind *kind;
	struct trigger *trigger;
	bool any = false;

	for_each_trigger(trigger, file) {
		trigger->kind->show(m, trigger);
		seq_putc(m, '\n');
		any = true;
	}
	if (any)
		return;
	seq_puts(m, "# Available triggers:\n#");
	list_for_each_entry(action, &trace_action_types, link)
		if (action->flags & ACTION_TRIGGER)
			seq_printf(m, " %s", action->name);
	list_for_each_entry(kind, &kinds, link)
		seq_printf(m, " %s", kind->name);
	seq_putc(m, '\n');
}
