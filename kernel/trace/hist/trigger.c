// SPDX-License-Identifier: GPL-2.0
/* The triggers hist, enable_hist and disable_hist: making, steering and removing histograms. */
#include <linux/slab.h>

#include "core/snapshot.h"
#include "dynevents/synth/synth.h"
#include "hist/internal.h"

static LIST_HEAD(hists);

struct hist *hist_next(const struct hist *hist, const struct trace_event_file *file)
{
	struct hist *next = list_entry(hist ? hist->link.next : hists.next, struct hist, link);

	list_for_each_entry_from(next, &hists, link)
		if (next->trigger.file && !next->trigger.removing && (!file || next->trigger.file == file))
			return next;
	return NULL;
}

void hist_put(struct hist *hist)
{
	if (--hist->users)
		return;
	if (hist->store && !--hist->store->users) {
		trace_addr_holder_del(&hist->store->keeper);
		hist_table_put(hist_table(hist));
		kfree(hist->store);
	}
	hist_free_memory(hist);
	kfree(hist);
}

/* Lets go of all that hits need, once there can be none. Views and other histograms keep the rest. */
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

static struct hist *fetcher_of(const struct hist *source)
{
	const struct hist_step *step;
	struct hist *hist;

	for_each_hist(hist)
		for_each_step(step, hist)
			if (step->op == OP_FETCH && step->source == source)
				return hist;
	return NULL;
}

/* Histograms that were made to keep a field go with their last user. */
static void doom(struct trace_txn *txn, struct hist *hist)
{
	const struct hist_step *step;

	event_trigger_mark_removed(txn, &hist->trigger);
	for_each_step(step, hist)
		if (step->op == OP_FETCH && step->source->automatic && step->source->trigger.file &&
		    !fetcher_of(step->source))
			event_trigger_mark_removed(txn, &step->source->trigger);
}

static int remove_hist(struct trigger_command *order, struct hist *hist)
{
	const struct hist *user = fetcher_of(hist);

	if (user)
		return refuse(order->why, -EBUSY,
			      "a histogram of '%s' uses a variable of this one; remove that first",
			      trace_event_name(user->trigger.file->call));
	doom(order->txn, hist);
	return 0;
}

/* All go, or if a variable of any is in use, none. */
static void truncate_hists(struct trace_txn *txn, struct trace_event_file *file)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (fetcher_of(hist))
			return;
	for_each_hist_of(hist, file)
		doom(txn, hist);
}

static struct hist_table *new_table(struct trigger_command *order, const struct hist *hist)
{
	struct hist_table *table = hist_table_create(hist->size, hist->entry_words);

	if (table)
		table->birth = hist->birth;
	else
		refuse_at(order->why, strstr(order->text, "size="), -ENOMEM,
			  "no memory for a table of 'size=%u', with %zu bytes an entry", hist->size,
			  struct_size_t(struct hist_entry, words, hist->entry_words));
	return table;
}

/* Clearing puts a new table in the old one's place, so it need not stop the hits. */
static int steer(struct trigger_command *order, struct hist *hist, const struct hist *wish)
{
	if (wish->to_clear && !hist->cleared) {
		hist->cleared = new_table(order, hist);
		if (!hist->cleared)
			return -ENOMEM;
	}
	if (wish->to_pause || wish->to_continue) {
		hist->to_pause = wish->to_pause;
		hist->to_continue = wish->to_continue;
	}
	event_trigger_touch(order->txn, &hist->trigger);
	return 0;
}

static void settle_hist(struct trigger *trigger, bool carried_out)
{
	struct hist *hist = container_of(trigger, struct hist, trigger);

	if (carried_out && trigger->pending && hist->clock && hist->clock != hist->tr->clock)
		trace_set_clock(hist->tr, hist->clock);
	if (carried_out && (hist->to_pause || hist->to_continue))
		WRITE_ONCE(hist->paused, hist->to_pause);
	if (carried_out && hist->cleared)
		hist->cleared = rcu_replace_pointer(hist->store->table, hist->cleared,
						    lockdep_is_held(&trace_mutex));
	hist_table_put(hist->cleared);
	hist->cleared = NULL;
	hist->to_pause = false;
	hist->to_continue = false;
	hist->allocated_snapshot = false;
	wake_up_all(&event_pollers);
}

static bool alike(const struct hist_step *a, const struct hist_step *b)
{
	return a->type.shape == b->type.shape && a->type.size == b->type.size &&
	       a->type.is_signed == b->type.is_signed;
}

static bool terms_alike(const struct hist_term *a, const struct hist_term *b, unsigned int count)
{
	while (count--)
		if (!alike(a++->step, b++->step))
			return false;
	return true;
}

/* Each has its own fields and its own spelling, and so other steps. Their entries must be the same. */
static bool can_share(const struct hist *a, const struct hist *b)
{
	if (strcmp(a->identity, b->identity) || a->entry_words != b->entry_words)
		return false;
	for (unsigned int i = 0; i < a->nr_variables; i++)
		if (!alike(a->variables[i].step, b->variables[i].step))
			return false;
	for (unsigned int i = 0; i < a->nr_actions; i++)
		if (!terms_alike(a->actions[i].parameters, b->actions[i].parameters,
				 a->actions[i].nr_parameters))
			return false;
	return terms_alike(a->keys, b->keys, a->nr_keys) &&
	       terms_alike(a->values, b->values, a->nr_values);
}

static int find_store(struct trigger_command *order, struct hist *hist)
{
	struct hist_table *table;
	struct hist *other;

	for_each_hist(other) {
		if (!hist->name || !other->name || strcmp(hist->name, other->name))
			continue;
		if (!can_share(hist, other))
			return refuse_at(order->why, strstr(order->text, hist->name), -EINVAL,
					 "the histogram '%.64s' of %s has other fields, types or actions",
					 hist->name, trace_event_name(other->trigger.file->call));
		hist->size = other->size;
		hist->store = other->store;
		hist->store->users++;
		return 0;
	}

	table = new_table(order, hist);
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

static int add_hist(struct trigger_command *order, bool exists)
{
	struct hist *hist = hist_parse(order, false);
	struct event_filter *filter;
	int err;

	if (IS_ERR(hist))
		return PTR_ERR(hist);
	filter = event_trigger_parse_filter(order, hist_find_condition(order->text));
	if (IS_ERR(filter)) {
		hist_destroy(hist);
		return PTR_ERR(filter);
	}
	err = exists ? refuse(order->why, -EEXIST, "this 'hist' is there already; '!' removes it") :
		       find_store(order, hist);
	if (err) {
		event_filter_free(filter);
		hist_destroy(hist);
		return err;
	}
	hist->trigger.filter = filter;
	hist_select_fire(hist);
	list_add_tail(&hist->link, &hists);
	return event_trigger_add(order, &hist->trigger);
}

static struct hist *find_twin(struct trace_event_file *file, const struct hist *wish)
{
	struct hist *hist;

	for_each_hist_of(hist, file)
		if (!strcmp(hist->identity, wish->identity) && !hist->condition == !wish->condition &&
		    !strcmp(hist->condition ?: "", wish->condition ?: ""))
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

static int obey(struct trigger_command *order)
{
	bool paused = !cut_suffix(order->text, HIST_ACTIVE) && cut_suffix(order->text, HIST_PAUSED);
	struct hist *wish = hist_parse(order, true), *twin;
	int err;

	if (IS_ERR(wish))
		return PTR_ERR(wish);
	twin = find_twin(order->file, wish);

	if (order->removal) {
		err = twin ? remove_hist(order, twin) : 0;
	} else if (twin && (wish->to_pause || wish->to_continue || wish->to_clear)) {
		err = steer(order, twin, wish);
	} else if (wish->to_continue || wish->to_clear) {
		err = refuse(order->why, -ENOENT, "there is no such 'hist' to clear or continue");
	} else {
		err = add_hist(order, twin);
		if (!err && paused)
			list_last_entry(&hists, struct hist, link)->to_pause = true;
	}
	hist_destroy(wish);
	return err;
}

static int order_hist(struct trigger_command *order)
{
	static char who[sizeof("hist::") + 2 * NAME_MAX];	/* under trace_mutex, until it is logged */
	struct trace_event_call *call = order->file->call;
	int err = obey(order);

	if (err && order->why && !order->why->who) {
		snprintf(who, sizeof(who), "hist:%s:%s", event_system(call), trace_event_name(call));
		order->why->who = who;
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
	.name = "hist", .command = order_hist, .truncate = truncate_hists, .finish = settle_hist,
	.show = show_hist, .free = free_hist,
};

static void switch_hists(const struct trace_action *action, unsigned long ip)
{
	struct trace_event_file *target = action->target;
	struct trigger *trigger;

	list_for_each_entry_lockless(trigger, &target->triggers, link)
		if (trigger->kind == &hist_kind)
			WRITE_ONCE(container_of(trigger, struct hist, trigger)->paused, !action->type->on);
}

static struct trace_action_type switches[] = {
	{ EVENT_ACTION("enable_hist", ACTION_TRIGGER | ACTION_TRUNCATED, true, switch_hists) },
	{ EVENT_ACTION("disable_hist", ACTION_TRIGGER | ACTION_TRUNCATED, false, switch_hists) },
	{}
};

void __init hist_init(void)
{
	trace_actions_register(switches);
	event_trigger_register(&hist_kind);
}
