// SPDX-License-Identifier: GPL-2.0
/* The triggers hist, enable_hist and disable_hist: adding, changing and removing histograms. */
#include <linux/slab.h>

#include "core/snapshot.h"
#include "dynevents/synth/synth.h"
#include "hist/internal.h"

static LIST_HEAD(hists);

struct hist *hist_next(const struct hist *hist, const struct trace_event_file *file)
{
	struct hist *next = list_entry(hist ? hist->link.next : hists.next, struct hist, link);

	lockdep_assert_held(&trace_mutex);
	list_for_each_entry_from(next, &hists, link)
		if (next->trigger.file && !next->trigger.removing && (!file || next->trigger.file == file))
			return next;
	return NULL;
}

void hist_put(struct hist *hist)
{
	lockdep_assert_held(&trace_mutex);
	if (--hist->users)
		return;
	if (hist->store && !--hist->store->users) {
		trace_addr_holder_del(&hist->store->holder);
		hist_table_put(hist_table(hist));
		kfree(hist->store);
	}
	hist_free_memory(hist);
	kfree(hist);
}

/*
 * Releases what only hits need, once no hit can run any more. The rest is freed when the
 * views and the other histograms that refer to this one have dropped their references.
 */
void hist_destroy(struct hist *hist)
{
	struct hist_action *action;
	struct hist_step *step;

	for_each_step(step, hist)
		if (step->op == OP_FETCH && step->source)
			hist_put(step->source);
	for_each_action(action, hist)
		if (action->synth)
			synth_unpin(action->synth);
	if (hist->holds_snapshot)
		trace_snapshot_put(hist->tr);
	if (hist->allocated_snapshot)
		trace_snapshot_free(hist->tr, NULL);
	hist_table_put(hist->cleared);
	list_del(&hist->link);
	hist_put(hist);
}

/* A histogram that reads a variable of @source, or NULL. */
static struct hist *find_referrer(const struct hist *source)
{
	const struct hist_step *step;
	struct hist *hist;

	for_each_hist(hist)
		for_each_step(step, hist)
			if (step->op == OP_FETCH && step->source == source)
				return hist;
	return NULL;
}

/* An automatic histogram, which only saves a field, is removed with its last user. */
static void mark_removed(struct trace_txn *txn, struct hist *hist)
{
	const struct hist_step *step;

	event_trigger_mark_removed(txn, &hist->trigger);
	for_each_step(step, hist)
		if (step->op == OP_FETCH && step->source->automatic && step->source->trigger.file &&
		    !find_referrer(step->source))
			event_trigger_mark_removed(txn, &step->source->trigger);
}

static int remove_hist(struct trigger_command *cmd, struct hist *hist)
{
	const struct hist *user = find_referrer(hist);

	if (user)
		return refuse(cmd->why, -EBUSY,
			      "a histogram of '%s' uses a variable of this one; remove that first",
			      trace_event_name(user->trigger.file->call));
	mark_removed(cmd->txn, hist);
	return 0;
}

/* Removes all histograms of @file, or none if a variable of any of them is in use. */
static void truncate_hists(struct trace_txn *txn, struct trace_event_file *file)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (find_referrer(hist))
			return;
	for_each_hist_of(hist, file)
		mark_removed(txn, hist);
}

static struct hist_table *new_table(struct trigger_command *cmd, const struct hist *hist)
{
	struct hist_table *table = hist_table_create(hist->size, hist->entry_words);

	if (table)
		table->ts_word = hist->ts_word;
	else
		refuse_at(cmd->why, strstr(cmd->text, "size="), -ENOMEM,
			  "no memory for a table of 'size=%u', with %zu bytes an entry", hist->size,
			  struct_size_t(struct hist_entry, words, hist->entry_words));
	return table;
}

/* Handles :pause, :continue and :clear. Clearing replaces the table, so hits need not stop. */
static int change_hist(struct trigger_command *cmd, struct hist *hist, const struct hist *new)
{
	if (new->to_clear && !hist->cleared) {
		hist->cleared = new_table(cmd, hist);
		if (!hist->cleared)
			return -ENOMEM;
	}
	if (new->to_pause || new->to_continue) {
		hist->to_pause = new->to_pause;
		hist->to_continue = new->to_continue;
	}
	event_trigger_touch(cmd->txn, &hist->trigger);
	return 0;
}

static void finish_hist(struct trigger *trigger, bool committed)
{
	struct hist *hist = container_of(trigger, struct hist, trigger);

	if (committed && trigger->pending && hist->clock && hist->clock != hist->tr->clock)
		trace_set_clock(hist->tr, hist->clock);
	if (committed && (hist->to_pause || hist->to_continue))
		WRITE_ONCE(hist->paused, hist->to_pause);
	if (committed && hist->cleared)
		hist->cleared = rcu_replace_pointer(hist->store->table, hist->cleared,
						    lockdep_is_held(&trace_mutex));
	hist_table_put(hist->cleared);
	hist->cleared = NULL;
	hist->to_pause = false;
	hist->to_continue = false;
	hist->allocated_snapshot = false;
	wake_up_all(&event_pollers);
}

static bool same_type(const struct hist_step *a, const struct hist_step *b)
{
	return a->type.kind == b->type.kind && a->type.size == b->type.size &&
	       a->type.is_signed == b->type.is_signed;
}

static bool same_types(const struct hist_term *a, const struct hist_term *b, unsigned int count)
{
	while (count--)
		if (!same_type(a++->step, b++->step))
			return false;
	return true;
}

/*
 * Whether two histograms can share a table. Their events have different fields, so their
 * steps may differ, but their entries must have the same layout.
 */
static bool can_share(const struct hist *a, const struct hist *b)
{
	if (strcmp(a->identity, b->identity) || a->entry_words != b->entry_words)
		return false;
	for (unsigned int i = 0; i < a->nr_variables; i++)
		if (!same_type(a->variables[i].step, b->variables[i].step))
			return false;
	for (unsigned int i = 0; i < a->nr_actions; i++)
		if (!same_types(a->actions[i].parameters, b->actions[i].parameters,
				a->actions[i].nr_parameters))
			return false;
	return same_types(a->keys, b->keys, a->nr_keys) &&
	       same_types(a->values, b->values, a->nr_values);
}

static int find_store(struct trigger_command *cmd, struct hist *hist)
{
	struct hist_table *table;
	struct hist *other;

	for_each_hist(other) {
		if (!hist->name || !other->name || strcmp(hist->name, other->name))
			continue;
		if (!can_share(hist, other))
			return refuse_at(cmd->why, strstr(cmd->text, hist->name), -EINVAL,
					 "the histogram '%.64s' of %s has other fields, types or actions",
					 hist->name, trace_event_name(other->trigger.file->call));
		hist->size = other->size;
		hist->store = other->store;
		hist->store->users++;
		return 0;
	}

	table = new_table(cmd, hist);
	hist->store = table ? kzalloc(sizeof(*hist->store), GFP_KERNEL) : NULL;
	if (!hist->store) {
		hist_table_put(table);
		return -ENOMEM;
	}
	RCU_INIT_POINTER(hist->store->table, table);
	hist->store->users = 1;
	hist_watch_modules(hist);
	return 0;
}

static int add_hist(struct trigger_command *cmd, bool exists)
{
	struct hist *hist = hist_parse(cmd, false);
	struct event_filter *filter;
	int err;

	if (IS_ERR(hist))
		return PTR_ERR(hist);
	filter = event_trigger_parse_filter(cmd, hist_find_condition(cmd->text));
	if (IS_ERR(filter)) {
		hist_destroy(hist);
		return PTR_ERR(filter);
	}
	err = exists ? refuse(cmd->why, -EEXIST, "this 'hist' is there already; '!' removes it") :
		       find_store(cmd, hist);
	if (err) {
		event_filter_free(filter);
		hist_destroy(hist);
		return err;
	}
	hist->trigger.filter = filter;
	hist_select_fire(hist);
	list_add_tail(&hist->link, &hists);
	return event_trigger_add(cmd, &hist->trigger);
}

static struct hist *find_hist(struct trace_event_file *file, const struct hist *new)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (!strcmp(hist->identity, new->identity) && !hist->condition == !new->condition &&
		    !strcmp(hist->condition ?: "", new->condition ?: ""))
			return hist;
	return NULL;
}

static bool cut_suffix(char *text, const char *suffix)
{
	size_t len = strlen(text), cut = strlen(suffix);

	if (len < cut || strcmp(text + len - cut, suffix))
		return false;
	text[len - cut] = '\0';
	strim(text);
	return true;
}

static int parse_command(struct trigger_command *cmd)
{
	bool paused = !cut_suffix(cmd->text, HIST_ACTIVE) && cut_suffix(cmd->text, HIST_PAUSED);
	struct hist *new = hist_parse(cmd, true), *old;
	int err;

	if (IS_ERR(new))
		return PTR_ERR(new);
	old = find_hist(cmd->file, new);

	if (cmd->removal) {
		err = old ? remove_hist(cmd, old) : 0;
	} else if (old && (new->to_pause || new->to_continue || new->to_clear)) {
		err = change_hist(cmd, old, new);
	} else if (new->to_continue || new->to_clear) {
		err = refuse(cmd->why, -ENOENT, "there is no such 'hist' to clear or continue");
	} else {
		err = add_hist(cmd, old);
		if (!err && paused)
			list_last_entry(&hists, struct hist, link)->to_pause = true;
	}
	hist_destroy(new);
	return err;
}

static int hist_command(struct trigger_command *cmd)
{
	/* Protected by trace_mutex, which is held until the refusal is logged. */
	static char who[sizeof("hist::") + 2 * NAME_MAX];
	struct trace_event_call *call = cmd->file->call;
	int err = parse_command(cmd);

	if (err && cmd->why && !cmd->why->who) {
		snprintf(who, sizeof(who), "hist:%s:%s", event_system(call), trace_event_name(call));
		cmd->why->who = who;
	}
	return err;
}

static void show_hist(struct seq_file *m, const struct trigger *trigger)
{
	hist_show_command(m, container_of_const(trigger, struct hist, trigger));
}

static void free_hist(struct trigger *trigger)
{
	hist_destroy(container_of(trigger, struct hist, trigger));
	wake_up_all(&event_pollers);
}

static struct trigger_kind hist_kind = {
	.name = "hist", .command = hist_command, .truncate = truncate_hists, .finish = finish_hist,
	.show = show_hist, .free = free_hist,
};

static void toggle_hists(const struct trace_action *action, unsigned long ip)
{
	struct trace_event_file *target = action->target;
	struct trigger *trigger;

	list_for_each_entry_lockless(trigger, &target->triggers, link)
		if (trigger->kind == &hist_kind)
			WRITE_ONCE(container_of(trigger, struct hist, trigger)->paused, !action->type->on);
}

static struct trace_action_type hist_toggles[] = {
	{ EVENT_ACTION("enable_hist", ACTION_TRIGGER | ACTION_TRUNCATED, true, toggle_hists) },
	{ EVENT_ACTION("disable_hist", ACTION_TRIGGER | ACTION_TRUNCATED, false, toggle_hists) },
	{}
};

void __init hist_init(void)
{
	trace_actions_register(hist_toggles);
	event_trigger_register(&hist_kind);
}
