// SPDX-License-Identifier: GPL-2.0
/*
 * Switching events on and off.
 *
 * A tracepoint gets one probe however many listen, so only the first and the
 * last listener touch it. Nothing here waits for a grace period. The host does,
 * once, when a tracepoint gets its first probe soon after any lost its last.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "events/filter/filter.h"
#include "events/internal.h"

static int attach(struct trace_event_call *call, bool on)
{
	struct tracepoint *tp = call->flags & TRACE_EVENT_FL_CUSTOM ? call->data : call->tp;

	if (call->class->kind)
		return call->class->kind->attach(call, on);
	if (!event_can_enable(call))
		return 0;
	if (!tp)
		return -ENODEV;
	return on ? tracepoint_probe_register(tp, call->class->probe, call->listeners) :
		    tracepoint_probe_unregister(tp, call->class->probe, call->listeners);
}

/* A pid filter also passes the switch to, and the waking of, a task that it names. */
static unsigned int subject_offset(const struct trace_event_call *call)
{
	static const char *const wakeups[] = { "sched_waking", "sched_wakeup", "sched_wakeup_new" };
	const struct trace_event_fields *field = NULL;
	const char *name = trace_event_name(call);

	if (strcmp(event_system(call), "sched"))
		return 0;
	if (!strcmp(name, "sched_switch"))
		field = trace_output_find_field(event_fields(call), "next_pid", strlen("next_pid"));
	else if (match_string(wakeups, ARRAY_SIZE(wakeups), name) >= 0)
		field = trace_output_find_field(event_fields(call), "pid", strlen("pid"));
	return field ? field->offset : 0;
}

/* An event that has a hub is one whose records may be in a ring. */
int event_listeners_alloc(struct trace_event_call *call)
{
	struct event_listeners *listeners;

	if (call->listeners)
		return 0;
	listeners = kzalloc(sizeof(*listeners), GFP_KERNEL);
	if (!listeners)
		return -ENOMEM;
	INIT_LIST_HEAD(&listeners->files);
	listeners->call = call;
	listeners->type = call->event.type;
	listeners->subject = subject_offset(call);
	call->listeners = listeners;
	return 0;
}

/* The caller then adds itself to call->listeners, and refreshes it. */
int event_listeners_add(struct trace_event_call *call, struct refusal *why)
{
	int err = event_listeners_alloc(call);

	if (!err && !call->listeners->count)
		err = attach(call, true);
	if (err)
		return refuse(why, err, "'%s' could not be switched on: %pe", trace_event_name(call),
			      ERR_PTR(err));
	call->listeners->count++;
	return 0;
}

void event_listeners_del(struct event_listeners *listeners)
{
	if (!--listeners->count)
		attach(listeners->call, false);
	event_listeners_refresh(listeners);
}

/* Decide now what the probe would otherwise have to at every hit. */
void event_listeners_refresh(struct event_listeners *listeners)
{
	const struct event_filter *prefilter = NULL;
	struct trace_array *plain = NULL;
	struct trace_event_file *file;
	bool may_skip = true;

	list_for_each_entry(file, &listeners->files, listener_link) {
		unsigned long state = READ_ONCE(file->state) % EVENT_OFF_COUNT;

		if (!file->listening)
			continue;
		if (state == EVENT_ON && !file->soft_refs && listeners->count == 1)
			plain = file->tr;
		if (!(state & EVENT_TRIGGERS) && listeners->count == 1)
			prefilter = rcu_dereference_protected(file->filter, lockdep_is_held(&trace_mutex));
		if (!(state & EVENT_PIDS) && (!file->soft_refs || (state & EVENT_TRIGGERS)))
			may_skip = false;
	}
	WRITE_ONCE(listeners->may_skip, may_skip);
	WRITE_ONCE(listeners->plain, plain);
	/* Pairs with the address dependency in trace_event_buffer_commit(). */
	smp_store_release(&listeners->prefilter, prefilter && prefilter->quick ? prefilter : NULL);
	event_notify_listeners(listeners->call);
}

static void set_state(struct trace_event_file *file, unsigned long flag, bool on)
{
	/* Pairs with the acquire in commit_scratch(): who sees the flag sees what it announces. */
	smp_mb__before_atomic();
	assign_bit(__ffs(flag), &file->state, on);
}

/* After any change to the file, its instance's options or its pid filter. */
void event_file_refresh(struct trace_event_file *file)
{
	struct trace_array *tr = file->tr;
	bool needed = event_file_on(file) || file->soft_refs;

	set_state(file, EVENT_FILTERED, rcu_access_pointer(file->filter));
	set_state(file, EVENT_EARLY, event_trigger_any_early(file));
	set_state(file, EVENT_TRIGGERS, !list_empty(&file->triggers));
	set_state(file, EVENT_PIDS, !file->standalone && trace_pids_active(&instance_events(tr)->pids));
	set_state(file, EVENT_EXTRAS, option_bit_on(tr, OPT_STACK) ||
		  option_bit_on(tr, OPT_USER_STACK) || (event_printk_on && !tr->name));

	if (!file->listening)
		return;
	file->listening = needed;
	if (needed)
		event_listeners_refresh(file->call->listeners);
	else
		event_listeners_del(file->call->listeners);
}

void event_refresh_all(struct trace_array *tr)
{
	struct trace_event_file *file;

	for_each_event_file(file, tr)
		if (file->listening)
			event_file_refresh(file);
}

static int hold(struct trace_event_file *file, struct refusal *why)
{
	if (file->soft_refs == U16_MAX)
		return refuse(why, -ENOSPC, "'%s' has %d triggers and commands already",
			      trace_event_name(file->call), U16_MAX);
	if (!file->listening) {
		int err = file->standalone ? 0 : trace_expand_buffer(file->tr, why);

		err = err ?: event_listeners_add(file->call, why);
		if (err)
			return err;
		if (!file->listener_link.next)
			list_add_tail_rcu(&file->listener_link, &file->call->listeners->files);
		file->listening = true;
	}
	file->soft_refs++;
	event_file_refresh(file);
	return 0;
}

static void confirm(struct trace_event_call *call)
{
	if (call->class->kind && call->class->kind->confirm)
		call->class->kind->confirm(call);
}

int event_soft_get(struct trace_event_file *file, struct refusal *why)
{
	int err = hold(file, why);

	if (!err)
		confirm(file->call);
	return err;
}

void event_soft_put(struct trace_event_file *file)
{
	file->soft_refs--;
	event_file_refresh(file);
}

void event_standalone_init(struct trace_event_file *tap, struct trace_event_call *call)
{
	tap->tr = &trace_top_level;
	tap->call = call;
	tap->standalone = true;
	INIT_LIST_HEAD(&tap->triggers);
}

void event_standalone_exit(struct trace_event_file *tap)
{
	if (tap->listener_link.next)
		list_del_rcu(&tap->listener_link);
}

int event_file_enable(struct trace_event_file *file, bool on, struct refusal *why)
{
	int err;

	if (on == event_file_on(file))
		return 0;
	err = on ? event_soft_get(file, why) : hold(file, why);
	if (err)
		return err;
	event_soft_enable(file, on);
	event_soft_put(file);
	return 0;
}

struct trace_event_file *event_soft_get_named(struct trace_array *tr, const char *name,
					      struct refusal *why)
{
	char *system __free(kfree) = kstrdup(name, GFP_KERNEL);
	struct trace_event_file *file;
	char *event = system;
	int err;

	if (!system)
		return ERR_PTR(-ENOMEM);
	strsep(&event, ":");
	file = event ? event_file_find(tr, system, event) : NULL;
	if (!file || !event_can_enable(file->call))
		return ERR_PTR(refuse(why, -EINVAL,
				      "no event is called '%.100s'; see available_events", name));
	if (!event_pin_module(file->call))
		return ERR_PTR(refuse(why, -EBUSY, "the module of '%s' is coming or going", name));
	err = event_soft_get(file, why);
	if (err) {
		module_put(file->call->module);
		return ERR_PTR(err);
	}
	return file;
}

void event_soft_put_named(struct trace_event_file *file)
{
	event_soft_put(file);
	module_put(file->call->module);
}

void event_file_set_filter(struct trace_event_file *file, struct event_filter *filter)
{
	filter = rcu_replace_pointer(file->filter, filter, lockdep_is_held(&trace_mutex));
	event_file_refresh(file);
	event_filter_free(filter);
}
