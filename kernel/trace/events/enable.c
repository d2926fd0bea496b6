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
	if (!event_switchable(call))
		return 0;
	if (!tp)
		return -ENODEV;
	return on ? tracepoint_probe_register(tp, call->class->probe, call->hub) :
		    tracepoint_probe_unregister(tp, call->class->probe, call->hub);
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
		field = field_find(event_fields(call), "next_pid", strlen("next_pid"));
	else if (match_string(wakeups, ARRAY_SIZE(wakeups), name) >= 0)
		field = field_find(event_fields(call), "pid", strlen("pid"));
	return field ? field->offset : 0;
}

/* An event that has a hub is one whose records may be in a ring. */
int hub_make(struct trace_event_call *call)
{
	struct event_hub *hub;

	if (call->hub)
		return 0;
	hub = kzalloc(sizeof(*hub), GFP_KERNEL);
	if (!hub)
		return -ENOMEM;
	INIT_LIST_HEAD(&hub->files);
	hub->call = call;
	hub->type = call->event.type;
	hub->subject = subject_offset(call);
	call->hub = hub;
	return 0;
}

/* The caller then adds itself to call->hub, and refreshes it. */
int hub_listen(struct trace_event_call *call, struct refusal *why)
{
	int err = hub_make(call);

	if (!err && !call->hub->listeners)
		err = attach(call, true);
	if (err)
		return refuse(why, err, "'%s' could not be switched on: %pe", trace_event_name(call),
			      ERR_PTR(err));
	call->hub->listeners++;
	return 0;
}

void hub_leave(struct event_hub *hub)
{
	if (!--hub->listeners)
		attach(hub->call, false);
	hub_refresh(hub);
}

/* Decide now what the probe would otherwise have to at every hit. */
void hub_refresh(struct event_hub *hub)
{
	const struct event_filter *sieve = NULL;
	struct trace_array *plain = NULL;
	struct trace_event_file *file;
	bool may_skip = true;

	list_for_each_entry(file, &hub->files, in_hub) {
		unsigned long state = READ_ONCE(file->state) % EVENT_OFF_ONCE;

		if (!file->listening)
			continue;
		if (state == EVENT_ON && !file->holds && hub->listeners == 1)
			plain = file->tr;
		if (!(state & EVENT_TRIGGERS) && hub->listeners == 1)
			sieve = rcu_dereference_protected(file->filter, lockdep_is_held(&trace_mutex));
		if (!(state & EVENT_PIDS) && (!file->holds || (state & EVENT_TRIGGERS)))
			may_skip = false;
	}
	WRITE_ONCE(hub->may_skip, may_skip);
	WRITE_ONCE(hub->plain, plain);
	/* Pairs with the address dependency in trace_event_buffer_commit(). */
	smp_store_release(&hub->sieve, sieve && sieve->quick ? sieve : NULL);
	event_tell_listeners(hub->call);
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
	bool needed = event_file_on(file) || file->holds;

	set_state(file, EVENT_FILTERED, rcu_access_pointer(file->filter));
	set_state(file, EVENT_EARLY, triggers_any_early(file));
	set_state(file, EVENT_TRIGGERS, !list_empty(&file->triggers));
	set_state(file, EVENT_PIDS, !file->tap && pid_filter_active(&instance_events(tr)->pids));
	set_state(file, EVENT_EXTRAS, option_bit_on(tr, OPT_STACK) ||
		  option_bit_on(tr, OPT_USER_STACK) || (events_on_console && !tr->name));

	if (!file->listening)
		return;
	file->listening = needed;
	if (needed)
		hub_refresh(file->call->hub);
	else
		hub_leave(file->call->hub);
}

void events_refresh(struct trace_array *tr)
{
	struct trace_event_file *file;

	for_each_event_file(file, tr)
		if (file->listening)
			event_file_refresh(file);
}

static int hold(struct trace_event_file *file, struct refusal *why)
{
	if (file->holds == U16_MAX)
		return refuse(why, -ENOSPC, "'%s' has %d triggers and commands already",
			      trace_event_name(file->call), U16_MAX);
	if (!file->listening) {
		int err = file->tap ? 0 : instance_expand(file->tr, why);

		err = err ?: hub_listen(file->call, why);
		if (err)
			return err;
		if (!file->in_hub.next)
			list_add_tail_rcu(&file->in_hub, &file->call->hub->files);
		file->listening = true;
	}
	file->holds++;
	event_file_refresh(file);
	return 0;
}

static void confirm(struct trace_event_call *call)
{
	if (call->class->kind && call->class->kind->confirm)
		call->class->kind->confirm(call);
}

int event_file_hold(struct trace_event_file *file, struct refusal *why)
{
	int err = hold(file, why);

	if (!err)
		confirm(file->call);
	return err;
}

void event_file_unhold(struct trace_event_file *file)
{
	file->holds--;
	event_file_refresh(file);
}

void event_tap_init(struct trace_event_file *tap, struct trace_event_call *call)
{
	tap->tr = &top_instance;
	tap->call = call;
	tap->tap = true;
	INIT_LIST_HEAD(&tap->triggers);
}

void event_tap_end(struct trace_event_file *tap)
{
	if (tap->in_hub.next)
		list_del_rcu(&tap->in_hub);
}

int event_file_switch(struct trace_event_file *file, bool on, struct refusal *why)
{
	int err;

	if (on == event_file_on(file))
		return 0;
	err = on ? event_file_hold(file, why) : hold(file, why);
	if (err)
		return err;
	event_file_flip(file, on);
	event_file_unhold(file);
	return 0;
}

struct trace_event_file *event_file_hold_named(struct trace_array *tr, const char *name,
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
	if (!file || !event_switchable(file->call))
		return ERR_PTR(refuse(why, -EINVAL,
				      "no event is called '%.100s'; see available_events", name));
	if (!event_pin_module(file->call))
		return ERR_PTR(refuse(why, -EBUSY, "the module of '%s' is coming or going", name));
	err = event_file_hold(file, why);
	if (err) {
		module_put(file->call->module);
		return ERR_PTR(err);
	}
	return file;
}

void event_file_unhold_named(struct trace_event_file *file)
{
	event_file_unhold(file);
	module_put(file->call->module);
}

void event_file_set_filter(struct trace_event_file *file, struct event_filter *filter)
{
	filter = rcu_replace_pointer(file->filter, filter, lockdep_is_held(&trace_mutex));
	event_file_refresh(file);
	filter_free(filter);
}
