// SPDX-License-Identifier: GPL-2.0
/* Adding and removing the definitions of dynamic events, in transactions. See dynevent.h. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/dynevent.h"
#include "events/internal.h"
#include "lib/memory.h"

LIST_HEAD(dynevent_defs);
LIST_HEAD(dynevent_kinds);

static void dynevent_free_call(struct trace_event_call *call)
{
	dynevent_free(dynevent_of(call));
}

void __init dynevent_kind_register(struct dynevent_kind *kind)
{
	guard(mutex)(&trace_mutex);
	kind->events.free = dynevent_free_call;
	list_add_tail(&kind->link, &dynevent_kinds);
}

static struct trace_event_fields *dynevent_fields(const struct trace_event_call *call)
{
	return dynevent_of(call)->fields;
}

int dynevent_init(struct dynevent *event, const struct dynevent_kind *kind,
		  const char *group, const char *name)
{
	event->kind = kind;
	INIT_LIST_HEAD(&event->defs);
	event->class.system = kstrdup(group, GFP_KERNEL);
	event->class.fields = dynevent_fields;
	event->class.kind = &kind->events;
	event->call.class = &event->class;
	event->call.name = kstrdup(name, GFP_KERNEL);
	return event->class.system && event->call.name ? 0 : -ENOMEM;
}

void dynevent_free(struct dynevent *event)
{
	if (event->call.listeners)
		kfree_rcu(event->call.listeners, rcu);
	kfree(event->class.system);
	kfree(event->call.name);
	event->kind->free(event);
}

static struct dynevent *as_dynevent(struct trace_event_call *call, const struct dynevent_kind *kind)
{
	if (!call || !(call->flags & TRACE_EVENT_FL_DYNAMIC))
		return NULL;
	return !kind || dynevent_of(call)->kind == kind ? dynevent_of(call) : NULL;
}

struct dynevent *dynevent_find(const struct dynevent_kind *kind, const char *group,
			       const char *name)
{
	lockdep_assert_held(&trace_mutex);
	return as_dynevent(event_find(group, name), kind);
}

static int register_dynevent(struct trace_event_call *call, struct refusal *why)
{
	int err;

	if (event_find(event_system(call), call->name))
		return refuse(why, -EEXIST, "there is an event '%.64s/%.64s' already",
			      event_system(call), call->name);
	call->flags |= TRACE_EVENT_FL_DYNAMIC;
	err = event_add(call, NULL);
	if (err == -ENOSPC)
		return refuse(why, err, "no room for '%.64s': all %d event numbers are in use",
			      call->name, U16_MAX);
	return err;
}

/* A marked definition drops its use of its source, so that one transaction can remove both. */
static void set_removing(struct dynevent_def *def, bool removing)
{
	struct dynevent *event = def->event;
	int delta = removing ? -1 : 1;

	if (def->removing == removing)
		return;
	def->removing = removing;
	if (def->source)
		def->source->users += delta;
	event->nr_live += delta;
	event_set_findable(&event->call, event->nr_live);
}

static void stop_defs(struct list_head *defs)
{
	struct dynevent_def *def, *next;
	struct dynevent_kind *kind;

	list_for_each_entry(kind, &dynevent_kinds, link) {
		LIST_HEAD(same_kind);

		list_for_each_entry_safe(def, next, defs, change.link)
			if (def->event->kind == kind)
				list_move_tail(&def->change.link, &same_kind);
		if (kind->stop && !list_empty(&same_kind))
			kind->stop(&same_kind);
		list_splice(&same_kind, defs);
	}
}

/*
 * Every entry of @defs is marked for removal. A definition may be embedded in its event, so it
 * is freed before the event.
 */
static void destroy_defs(struct list_head *defs)
{
	struct trace_event_call *call, *next_call;
	struct dynevent_def *def, *next;
	bool was_enabled = false;
	LIST_HEAD(calls);

	stop_defs(defs);
	list_for_each_entry(def, defs, change.link) {
		was_enabled |= !!def->event->call.listeners;
		list_del(&def->link);
		list_del(&def->sibling);
		if (list_empty(&def->event->defs))
			list_move_tail(&def->event->call.list, &calls);
	}
	event_remove_list(&calls, was_enabled);

	list_for_each_entry_safe(def, next, defs, change.link) {
		if (def->source) {
			event_notify_released(def->source);
			module_put(def->source->module);
		}
		if (def->event->kind->free_def)
			def->event->kind->free_def(def);
	}
	list_for_each_entry_safe(call, next_call, &calls, list)
		event_finish_remove(call);
}

/* Commit (@err is 0) or abort. An abort unmarks the old definitions and marks the new ones. */
static int end_def_changes(struct list_head *defs, int err, struct refusal *why)
{
	struct dynevent_def *def, *next;

	list_for_each_entry_safe(def, next, defs, change.link) {
		if (err)
			set_removing(def, def->is_new);
		def->is_new = false;
		if (!def->removing)
			list_del(&def->change.link);
	}
	if (!list_empty(defs))
		destroy_defs(defs);
	return err;
}

int dynevent_add(struct trace_txn *txn, struct dynevent *event,
		 struct dynevent_def *def, struct refusal *why)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (!enough_memory(1))
		return refuse(why, -ENOMEM, "too little memory is left for '%.64s'", event->call.name);
	if (def->source && !event_pin(def->source))
		return refuse(why, -EBUSY, "the module of '%s' is being loaded or unloaded",
			      trace_event_name(def->source));
	err = list_empty(&event->defs) ? register_dynevent(&event->call, why) : 0;
	if (err) {
		if (def->source)
			event_unpin(def->source);
		return err;
	}
	def->event = event;
	def->is_new = true;
	event->nr_live++;
	list_add_tail(&def->sibling, &event->defs);
	list_add_tail(&def->link, &dynevent_defs);
	trace_txn_add(txn, &def->change, end_def_changes);
	return 0;
}

/* Why the event cannot be removed, as a phrase to follow its name. NULL if it can be. */
static const char *busy_reason(const struct dynevent *event)
{
	const struct event_listeners *listeners = event->call.listeners;
	struct trace_event_file *file;

	if (listeners && listeners->perf_users)
		return "is in use by perf";
	for_each_file_of(file, &event->call) {
		if (event_file_on(file))
			return file->tr->name ? "is enabled in an instance" : "is enabled";
		if (file->soft_refs)
			return "has a trigger, or is the target of one";
	}
	return event->call.users ? "is needed by a histogram, an event probe or a module" : NULL;
}

static int check_unused(const struct dynevent *event, struct refusal *why)
{
	const char *reason = busy_reason(event);

	if (reason)
		return refuse(why, -EBUSY, "'%.64s/%.64s' %s", event->class.system,
			      event->call.name, reason);
	return event->kind->may_remove ? event->kind->may_remove(event, why) : 0;
}

int dynevent_remove(struct trace_txn *txn, struct dynevent_def *def, struct refusal *why)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (def->removing)
		return 0;
	err = def->event->nr_live == 1 ? check_unused(def->event, why) : 0;
	if (err)
		return err;
	if (!def->is_new)
		trace_txn_add(txn, &def->change, end_def_changes);
	set_removing(def, true);
	return 0;
}

/* Selects the definitions to remove. A NULL or empty member matches everything. */
struct def_selector {
	const struct dynevent_kind *kind;
	const char *group, *name;
	char **words;
	int count;
	bool found;
};

static int remove_if_selected(struct trace_txn *txn, struct dynevent_def *def,
			      struct def_selector *sel, struct refusal *why)
{
	const struct dynevent *event = def->event;

	if (def->removing || (sel->kind && sel->kind != event->kind) ||
	    (sel->group && strcmp(sel->group, event->class.system)) ||
	    (sel->count && event->kind->matches &&
	     !event->kind->matches(def, sel->count, sel->words)))
		return 0;
	sel->found = true;
	return dynevent_remove(txn, def, why);
}

/* Newest first, so that an event probe is removed before its source. */
static int remove_selected(struct trace_txn *txn, struct def_selector *sel, struct refusal *why)
{
	struct trace_event_call *call, *next;
	struct dynevent_def *def;
	int err = 0;

	if (!sel->name || !*sel->name) {
		list_for_each_entry_reverse(def, &dynevent_defs, link)
			err = err ?: remove_if_selected(txn, def, sel, why);
		return err;
	}
	for (call = event_next_named(NULL, sel->name); call; call = next) {
		next = event_next_named(call, sel->name);
		if (as_dynevent(call, NULL))
			list_for_each_entry_reverse(def, &dynevent_of(call)->defs, sibling)
				err = err ?: remove_if_selected(txn, def, sel, why);
	}
	if (sel->found)
		return err;
	list_for_each_entry_reverse(def, &dynevent_defs, link)
		if (def->event->alias && !strcmp(def->event->alias, sel->name))
			err = err ?: remove_if_selected(txn, def, sel, why);
	return err;
}

int dynevent_remove_all(struct trace_txn *txn, const struct dynevent_kind *kind, struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	return remove_selected(txn, &(struct def_selector){ .kind = kind }, why);
}

/* Removing one event may release an older or a newer one, so repeat until nothing changes. */
static void dynevent_reset(struct trace_array *tr, struct reset *reset)
{
	DEFINE_TRACE_TXN(txn);
	struct dynevent_def *def;
	struct refusal why;
	bool progress;

	if (tr->name)
		return;
	event_disable_all(tr);
	do {
		progress = false;
		list_for_each_entry_reverse(def, &dynevent_defs, link)
			if (!def->removing && !check_unused(def->event, NULL))
				progress |= !dynevent_remove(&txn, def, NULL);
	} while (progress);
	trace_txn_end(&txn, 0, NULL);

	for_each_dynevent_def(def)
		if (list_is_first(&def->sibling, &def->event->defs) && check_unused(def->event, &why))
			trace_reset_skip(reset, "a dynamic event stays: %s", why.text);
}

/*
 * Called right after event_core_init(). Instance parts are reset in reverse order of
 * registration, so all later parts have released their events before dynevent_reset() runs.
 */
void __init dynevent_core_init(void)
{
	static struct instance_part part = { .reset = dynevent_reset };

	trace_part_register(&part);
}

/* "-:[GROUP/][EVENT] [WORD...]", or '!' followed by the original definition. */
static int remove_by_text(struct trace_txn *txn, const struct dynevent_kind *kind, char *text,
			  struct refusal *why)
{
	struct def_selector sel = { .kind = kind };
	char *name, *start;
	int err;

	char **words __free(kfree) = dynevent_split(text, &sel.count);

	if (!words)
		return -ENOMEM;
	name = strchr(text, ':');
	if (!name || !name[1] || (*text == '-' && name != text + 1))
		return refuse_at(why, text, -EINVAL, "'%.64s' is not -:[GROUP/][EVENT]", text);
	start = ++name;
	sel.group = strchr(name, '/') ? strsep(&name, "/") : NULL;
	sel.name = name;
	sel.words = words + 1;
	sel.count--;

	err = remove_selected(txn, &sel, why);
	if (!err && !sel.found)
		err = refuse(why, -ENOENT, "no dynamic event matches '%.64s%s%.64s'%s",
			     sel.group ?: "", sel.group ? "/" : "", name,
			     sel.count ? " and the words after it" : "");
	why->at = start;
	return err;
}

static int create_by_text(struct trace_txn *txn, const struct dynevent_kind *only, char *text,
			  struct refusal *why)
{
	const struct dynevent_kind *kind;

	list_for_each_entry(kind, &dynevent_kinds, link) {
		int err;

		if (only && only != kind)
			continue;
		why->who = kind->name;
		err = kind->create(kind, txn, text, why);
		if (err != -ECANCELED)
			return err;
	}
	why->who = NULL;
	return refuse_at(why, text, -EINVAL, "'%.64s' is not a definition for this file; see README",
			 text);
}

int dynevent_apply(struct trace_txn *txn, const struct dynevent_kind *kind, char *text,
		   struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	text = dynevent_trim(text);
	if (!*text)
		return 0;
	if (kind && kind->create_own) {
		why->who = kind->name;
		return kind->create_own(txn, text, why);
	}
	if (*text == '-' || (*text == '!' && !kind))
		return remove_by_text(txn, kind, text, why);
	return create_by_text(txn, kind, text, why);
}

void dynevent_show(struct seq_file *m, const struct dynevent_kind *kind)
{
	const struct dynevent_def *def;

	lockdep_assert_held(&trace_mutex);
	for_each_dynevent_def(def) {
		if (kind && kind != def->event->kind)
			continue;
		if (kind && kind->show_own)
			kind->show_own(m, def);
		else
			def->event->kind->show(m, def);
	}
}
