// SPDX-License-Identifier: GPL-2.0
/* The lines of dynamic events, and the transactions in which they come and go. See dynamic.h. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/dynevent.h"
#include "events/internal.h"
#include "lib/memory.h"

LIST_HEAD(dynevent_defs);
LIST_HEAD(dynevent_kinds);

static void free_call(struct trace_event_call *call)
{
	dynevent_free(dynevent_of(call));
}

void __init dynevent_kind_register(struct dynevent_kind *kind)
{
	guard(mutex)(&trace_mutex);
	kind->events.free = free_call;
	list_add_tail(&kind->link, &dynevent_kinds);
}

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	return dynevent_of(call)->fields;
}

int dynevent_init(struct dynevent *event, const struct dynevent_kind *kind,
		  const char *group, const char *name)
{
	event->kind = kind;
	INIT_LIST_HEAD(&event->lines);
	event->class.system = kstrdup(group, GFP_KERNEL);
	event->class.fields = fields_of;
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

static struct dynevent *of_kind(struct trace_event_call *call, const struct dynevent_kind *kind)
{
	if (!call || !(call->flags & TRACE_EVENT_FL_DYNAMIC))
		return NULL;
	return !kind || dynevent_of(call)->kind == kind ? dynevent_of(call) : NULL;
}

struct dynevent *dynevent_find(const struct dynevent_kind *kind, const char *group,
			       const char *name)
{
	return of_kind(event_find(group, name), kind);
}

static int add_event(struct trace_event_call *call, struct refusal *why)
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

/* A marked line no longer keeps its source, which may then go in the same transaction. */
static void set_leaving(struct dynevent_def *line, bool leaving)
{
	struct dynevent *event = line->event;
	int change = leaving ? -1 : 1;

	if (line->leaving == leaving)
		return;
	line->leaving = leaving;
	if (line->source)
		line->source->users += change;
	event->staying += change;
	event_set_findable(&event->call, event->staying);
}

static void stop_lines(struct list_head *going)
{
	struct dynevent_def *line, *next;
	struct dynevent_kind *kind;

	list_for_each_entry(kind, &dynevent_kinds, link) {
		LIST_HEAD(own);

		list_for_each_entry_safe(line, next, going, change.link)
			if (line->event->kind == kind)
				list_move_tail(&line->change.link, &own);
		if (kind->stop && !list_empty(&own))
			kind->stop(&own);
		list_splice(&own, going);
	}
}

/* All that is in @lines is marked. A line may be a part of its event, so it goes first. */
static void take_away(struct list_head *lines)
{
	struct trace_event_call *call, *next_call;
	struct dynevent_def *line, *next;
	bool ever_on = false;
	LIST_HEAD(calls);

	stop_lines(lines);
	list_for_each_entry(line, lines, change.link) {
		ever_on |= !!line->event->call.listeners;
		list_del(&line->link);
		list_del(&line->sibling);
		if (list_empty(&line->event->lines))
			list_move_tail(&line->event->call.list, &calls);
	}
	event_remove_list(&calls, ever_on);

	list_for_each_entry_safe(line, next, lines, change.link) {
		if (line->source) {
			event_notify_released(line->source);
			module_put(line->source->module);
		}
		if (line->event->kind->free_line)
			line->event->kind->free_line(line);
	}
	list_for_each_entry_safe(call, next_call, &calls, list)
		event_finish_remove(call);
}

static int end_lines(struct list_head *lines, int err, struct refusal *why)
{
	struct dynevent_def *line, *next;

	list_for_each_entry_safe(line, next, lines, change.link) {
		if (err)
			set_leaving(line, line->fresh);
		line->fresh = false;
		if (!line->leaving)
			list_del(&line->change.link);
	}
	if (!list_empty(lines))
		take_away(lines);
	return err;
}

int dynevent_add(struct trace_txn *txn, struct dynevent *event,
		 struct dynevent_def *line, struct refusal *why)
{
	int err;

	if (!enough_memory(1))
		return refuse(why, -ENOMEM, "too little memory is left for '%.64s'", event->call.name);
	if (line->source && !event_pin(line->source))
		return refuse(why, -EBUSY, "the module of '%s' is coming or going",
			      trace_event_name(line->source));
	err = list_empty(&event->lines) ? add_event(&event->call, why) : 0;
	if (err) {
		if (line->source)
			event_unpin(line->source);
		return err;
	}
	line->event = event;
	line->fresh = true;
	event->staying++;
	list_add_tail(&line->sibling, &event->lines);
	list_add_tail(&line->link, &dynevent_defs);
	trace_txn_add(txn, &line->change, end_lines);
	return 0;
}

/* What keeps the event, in words that follow its name. NULL if nothing does. */
static const char *in_use(const struct dynevent *event)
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

static int may_remove(const struct dynevent *event, struct refusal *why)
{
	const char *reason = in_use(event);

	if (reason)
		return refuse(why, -EBUSY, "'%.64s/%.64s' %s", event->class.system,
			      event->call.name, reason);
	return event->kind->may_remove ? event->kind->may_remove(event, why) : 0;
}

int dynevent_remove(struct trace_txn *txn, struct dynevent_def *line, struct refusal *why)
{
	int err;

	if (line->leaving)
		return 0;
	err = line->event->staying == 1 ? may_remove(line->event, why) : 0;
	if (err)
		return err;
	if (!line->fresh)
		trace_txn_add(txn, &line->change, end_lines);
	set_leaving(line, true);
	return 0;
}

/* The lines that a removal is about. What is NULL or empty does not narrow them down. */
struct selection {
	const struct dynevent_kind *kind;
	const char *group, *name;
	char **words;
	int count;
	bool found;
};

static int remove_if_selected(struct trace_txn *txn, struct dynevent_def *line,
			      struct selection *which, struct refusal *why)
{
	const struct dynevent *event = line->event;

	if (line->leaving || (which->kind && which->kind != event->kind) ||
	    (which->group && strcmp(which->group, event->class.system)) ||
	    (which->count && event->kind->matches &&
	     !event->kind->matches(line, which->count, which->words)))
		return 0;
	which->found = true;
	return dynevent_remove(txn, line, why);
}

/* Newest first, so that an event probe goes before its source. */
static int remove_selected(struct trace_txn *txn, struct selection *which,
			   struct refusal *why)
{
	struct trace_event_call *call, *next;
	struct dynevent_def *line;
	int err = 0;

	if (!which->name || !*which->name) {
		list_for_each_entry_reverse(line, &dynevent_defs, link)
			err = err ?: remove_if_selected(txn, line, which, why);
		return err;
	}
	for (call = event_next_named(NULL, which->name); call; call = next) {
		next = event_next_named(call, which->name);
		if (of_kind(call, NULL))
			list_for_each_entry_reverse(line, &dynevent_of(call)->lines, sibling)
				err = err ?: remove_if_selected(txn, line, which, why);
	}
	if (which->found)
		return err;
	list_for_each_entry_reverse(line, &dynevent_defs, link)
		if (line->event->alias && !strcmp(line->event->alias, which->name))
			err = err ?: remove_if_selected(txn, line, which, why);
	return err;
}

int dynevent_remove_all(struct trace_txn *txn, const struct dynevent_kind *kind,
			struct refusal *why)
{
	return remove_selected(txn, &(struct selection){ .kind = kind }, why);
}

/* An event that goes may free an older or a newer one, so this goes round until none does. */
static void reset_top_level(struct trace_array *tr, struct reset *reset)
{
	DEFINE_TRACE_TXN(txn);
	struct dynevent_def *line;
	struct refusal why;
	bool any;

	if (tr->name)
		return;
	event_disable_all(tr);
	do {
		any = false;
		list_for_each_entry_reverse(line, &dynevent_defs, link)
			if (!line->leaving && !may_remove(line->event, NULL))
				any |= !dynevent_remove(&txn, line, NULL);
	} while (any);
	trace_txn_end(&txn, 0, NULL);

	for_each_dynevent_def(line)
		if (list_is_first(&line->sibling, &line->event->lines) && may_remove(line->event, &why))
			trace_reset_skip(reset, "a dynamic event stays: %s", why.text);
}

/* Right after event_core_init(), so that all else has let go of the events before their reset. */
void __init dynevent_core_init(void)
{
	static struct instance_part part = { .reset = reset_top_level };

	trace_part_register(&part);
}

/* "-:[GROUP/][EVENT] [WORD...]", or '!' and a line as it was defined. */
static int remove_by_text(struct trace_txn *txn, const struct dynevent_kind *kind, char *text,
			  struct refusal *why)
{
	struct selection which = { .kind = kind };
	char *name, *start;
	int err;

	char **words __free(kfree) = dynevent_split(text, &which.count);

	if (!words)
		return -ENOMEM;
	name = strchr(text, ':');
	if (!name || !name[1] || (*text == '-' && name != text + 1))
		return refuse_at(why, text, -EINVAL, "'%.64s' is not -:[GROUP/][EVENT]", text);
	start = ++name;
	which.group = strchr(name, '/') ? strsep(&name, "/") : NULL;
	which.name = name;
	which.words = words + 1;
	which.count--;

	err = remove_selected(txn, &which, why);
	if (!err && !which.found)
		err = refuse(why, -ENOENT, "no dynamic event matches '%.64s%s%.64s'%s",
			     which.group ?: "", which.group ? "/" : "", name,
			     which.count ? " and the words after it" : "");
	why->at = start;
	return err;
}

static int create_any(struct trace_txn *txn, const struct dynevent_kind *only, char *text,
		      struct refusal *why)
{
	char *whole __free(kfree) = kstrdup(text, GFP_KERNEL);
	const struct dynevent_kind *kind;

	if (!whole)
		return -ENOMEM;
	list_for_each_entry(kind, &dynevent_kinds, link) {
		int err;

		if (only && only != kind)
			continue;
		why->who = kind->name;
		err = kind->create(txn, text, why);
		if (err != -ECANCELED)
			return err;
		memcpy(text, whole, strlen(whole) + 1);
	}
	why->who = NULL;
	return refuse_at(why, text, -EINVAL, "'%.64s' is no event that this file makes; see README",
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
	return create_any(txn, kind, text, why);
}

void dynevent_show(struct seq_file *m, const struct dynevent_kind *kind)
{
	const struct dynevent_def *line;

	for_each_dynevent_def(line) {
		if (kind && kind != line->event->kind)
			continue;
		if (kind && kind->show_own)
			kind->show_own(m, line);
		else
			line->event->kind->show(m, line);
	}
}
