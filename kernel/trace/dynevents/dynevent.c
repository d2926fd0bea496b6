// SPDX-License-Identifier: GPL-2.0
/* The lines of dynamic events, and the transactions in which they come and go. See dynamic.h. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/dynevent.h"
#include "events/internal.h"
#include "lib/memory.h"

LIST_HEAD(dynamic_lines);
LIST_HEAD(dynamic_kinds);

static void free_call(struct trace_event_call *call)
{
	dynamic_event_free(dynamic_event_of(call));
}

void __init dynamic_kind_register(struct dynamic_kind *kind)
{
	guard(mutex)(&trace_mutex);
	kind->events.free = free_call;
	list_add_tail(&kind->link, &dynamic_kinds);
}

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	return dynamic_event_of(call)->fields;
}

int dynamic_event_init(struct dynamic_event *event, const struct dynamic_kind *kind,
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

void dynamic_event_free(struct dynamic_event *event)
{
	if (event->call.hub)
		kfree_rcu(event->call.hub, rcu);
	kfree(event->class.system);
	kfree(event->call.name);
	event->kind->free(event);
}

static struct dynamic_event *of_kind(struct trace_event_call *call, const struct dynamic_kind *kind)
{
	if (!call || !(call->flags & TRACE_EVENT_FL_DYNAMIC))
		return NULL;
	return !kind || dynamic_event_of(call)->kind == kind ? dynamic_event_of(call) : NULL;
}

struct dynamic_event *dynamic_find(const struct dynamic_kind *kind, const char *group,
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
static void set_leaving(struct dynamic_line *line, bool leaving)
{
	struct dynamic_event *event = line->event;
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
	struct dynamic_line *line, *next;
	struct dynamic_kind *kind;

	list_for_each_entry(kind, &dynamic_kinds, link) {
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
	struct dynamic_line *line, *next;
	bool ever_on = false;
	LIST_HEAD(calls);

	stop_lines(lines);
	list_for_each_entry(line, lines, change.link) {
		ever_on |= !!line->event->call.hub;
		list_del(&line->link);
		list_del(&line->sibling);
		if (list_empty(&line->event->lines))
			list_move_tail(&line->event->call.list, &calls);
	}
	events_remove(&calls, ever_on);

	list_for_each_entry_safe(line, next, lines, change.link) {
		if (line->source) {
			event_tell_released(line->source);
			module_put(line->source->module);
		}
		if (line->event->kind->free_line)
			line->event->kind->free_line(line);
	}
	list_for_each_entry_safe(call, next_call, &calls, list)
		event_retire(call);
}

static int end_lines(struct list_head *lines, int err, struct refusal *why)
{
	struct dynamic_line *line, *next;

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

int dynamic_add(struct trace_txn *txn, struct dynamic_event *event,
		struct dynamic_line *line, struct refusal *why)
{
	int err;

	if (!can_spare(1))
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
	list_add_tail(&line->link, &dynamic_lines);
	trace_txn_add(txn, &line->change, end_lines);
	return 0;
}

/* What keeps the event, in words that follow its name. NULL if nothing does. */
static const char *in_use(const struct dynamic_event *event)
{
	const struct event_hub *hub = event->call.hub;
	struct trace_event_file *file;

	if (hub && hub->perf_users)
		return "is in use by perf";
	for_each_file_of(file, &event->call) {
		if (event_file_on(file))
			return file->tr->name ? "is enabled in an instance" : "is enabled";
		if (file->holds)
			return "has a trigger, or is the target of one";
	}
	return event->call.users ? "is needed by a histogram, an event probe or a module" : NULL;
}

static int may_remove(const struct dynamic_event *event, struct refusal *why)
{
	const char *reason = in_use(event);

	if (reason)
		return refuse(why, -EBUSY, "'%.64s/%.64s' %s", event->class.system,
			      event->call.name, reason);
	return event->kind->may_remove ? event->kind->may_remove(event, why) : 0;
}

int dynamic_remove(struct trace_txn *txn, struct dynamic_line *line, struct refusal *why)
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
	const struct dynamic_kind *kind;
	const char *group, *name;
	char **words;
	int count;
	bool found;
};

static int remove_if_selected(struct trace_txn *txn, struct dynamic_line *line,
			      struct selection *which, struct refusal *why)
{
	const struct dynamic_event *event = line->event;

	if (line->leaving || (which->kind && which->kind != event->kind) ||
	    (which->group && strcmp(which->group, event->class.system)) ||
	    (which->count && event->kind->matches &&
	     !event->kind->matches(line, which->count, which->words)))
		return 0;
	which->found = true;
	return dynamic_remove(txn, line, why);
}

/* Newest first, so that an event probe goes before its source. */
static int remove_selected(struct trace_txn *txn, struct selection *which,
			   struct refusal *why)
{
	struct trace_event_call *call, *next;
	struct dynamic_line *line;
	int err = 0;

	if (!which->name || !*which->name) {
		list_for_each_entry_reverse(line, &dynamic_lines, link)
			err = err ?: remove_if_selected(txn, line, which, why);
		return err;
	}
	for (call = event_next_named(NULL, which->name); call; call = next) {
		next = event_next_named(call, which->name);
		if (of_kind(call, NULL))
			list_for_each_entry_reverse(line, &dynamic_event_of(call)->lines, sibling)
				err = err ?: remove_if_selected(txn, line, which, why);
	}
	if (which->found)
		return err;
	list_for_each_entry_reverse(line, &dynamic_lines, link)
		if (line->event->alias && !strcmp(line->event->alias, which->name))
			err = err ?: remove_if_selected(txn, line, which, why);
	return err;
}

int dynamic_remove_all(struct trace_txn *txn, const struct dynamic_kind *kind,
		       struct refusal *why)
{
	return remove_selected(txn, &(struct selection){ .kind = kind }, why);
}

/* An event that goes may free an older or a newer one, so this goes round until none does. */
static void reset_top_level(struct trace_array *tr, struct reset *reset)
{
	DEFINE_TRACE_TXN(txn);
	struct dynamic_line *line;
	struct refusal why;
	bool any;

	if (tr->name)
		return;
	events_stop_all(tr);
	do {
		any = false;
		list_for_each_entry_reverse(line, &dynamic_lines, link)
			if (!line->leaving && !may_remove(line->event, NULL))
				any |= !dynamic_remove(&txn, line, NULL);
	} while (any);
	trace_txn_end(&txn, 0, NULL);

	for_each_dynamic_line(line)
		if (list_is_first(&line->sibling, &line->event->lines) && may_remove(line->event, &why))
			reset_leaves(reset, "a dynamic event stays: %s", why.text);
}

/* Right after events_init(), so that all else has let go of the events before their reset. */
void __init dynamic_events_init(void)
{
	static struct instance_part part = { .reset = reset_top_level };

	instance_part_register(&part);
}

/* "-:[GROUP/][EVENT] [WORD...]", or '!' and a line as it was defined. */
static int remove_by_text(struct trace_txn *txn, const struct dynamic_kind *kind, char *text,
			  struct refusal *why)
{
	struct selection which = { .kind = kind };
	char *name, *start;
	int err;

	char **words __free(kfree) = dynamic_words(text, &which.count);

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

static int create_any(struct trace_txn *txn, const struct dynamic_kind *only, char *text,
		      struct refusal *why)
{
	char *whole __free(kfree) = kstrdup(text, GFP_KERNEL);
	const struct dynamic_kind *kind;

	if (!whole)
		return -ENOMEM;
	list_for_each_entry(kind, &dynamic_kinds, link) {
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

int dynamic_apply(struct trace_txn *txn, const struct dynamic_kind *kind, char *text,
		  struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	text = dynamic_trim(text);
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

void dynamic_show(struct seq_file *m, const struct dynamic_kind *kind)
{
	const struct dynamic_line *line;

	for_each_dynamic_line(line) {
		if (kind && kind != line->event->kind)
			continue;
		if (kind && kind->show_own)
			kind->show_own(m, line);
		else
			line->event->kind->show(m, line);
	}
}
