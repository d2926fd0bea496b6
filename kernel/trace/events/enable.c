// SPDX-License-Identifier: GPL-2.0
/*
 * Enabling and disabling events, soft enable, and the upkeep of an event's listeners.
 *
 * A tracepoint gets one probe however many listeners it has, so only the first and the last
 * listener touch it. Nothing here waits for a grace period. The tracepoint core does, once,
 * when a tracepoint gets its first probe soon after any tracepoint lost its last.
 */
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

/* A PID filter also passes a switch to, or a wakeup of, a task that it lists. */
static unsigned int other_pid_offset(const struct trace_event_call *call)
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

static DEFINE_PER_CPU(struct rb_cpu_state, no_buffer) = { .disabled = ATOMIC_INIT(RB_DISABLE_ABSENT) };

static enum perf_source perf_source_of(const struct trace_event_call *call)
{
	if (call->flags & TRACE_EVENT_FL_HAS_REGS)
		return FROM_PROBE;
	return call->class->kind && call->class->kind->in_user ? FROM_SYSCALL : FROM_TRACEPOINT;
}

/* call->listeners stays until the event is removed. It also marks that records of it may exist. */
int event_listeners_alloc(struct trace_event_call *call)
{
	struct event_listeners *listeners;

	if (call->listeners)
		return 0;
	listeners = kzalloc(sizeof(*listeners), GFP_KERNEL);
	if (!listeners)
		return -ENOMEM;
	INIT_LIST_HEAD(&listeners->files);
	listeners->fast = &no_buffer;
	listeners->perf_source = perf_source_of(call);
	listeners->call = call;
	listeners->type = call->event.type;
	listeners->pid_off = other_pid_offset(call);
	call->listeners = listeners;
	return 0;
}

/* Count one more listener. The caller then links itself to call->listeners and refreshes that. */
int event_listeners_add(struct trace_event_call *call, struct refusal *why)
{
	int err = event_listeners_alloc(call);

	lockdep_assert_held(&trace_mutex);
	if (!err && !call->listeners->count)
		err = attach(call, true);
	if (err)
		return refuse(why, err, "'%s' could not be enabled: %pe", trace_event_name(call),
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

/* Precompute what the probe would otherwise have to decide at every hit. */
void event_listeners_refresh(struct event_listeners *listeners)
{
	const struct event_filter *filter = NULL;
	struct trace_array *direct = NULL, *by_pid = NULL;
	struct trace_event_file *file, *only = NULL;
	bool may_skip = true;

	list_for_each_entry(file, &listeners->files, listener_link) {
		unsigned long state = READ_ONCE(file->state) % EVENT_OFF_COUNT;

		if (!file->listening)
			continue;
		if (listeners->count == 1)
			only = file;
		if (state == EVENT_ON && !file->soft_refs && only)
			direct = file->tr;
		if (state == (EVENT_ON | EVENT_PIDS) && !file->soft_refs && only)
			by_pid = file->tr;
		if (!(state & EVENT_TRIGGERS) && only)
			filter = rcu_dereference_protected(file->filter, lockdep_is_held(&trace_mutex));
		if (!(state & EVENT_PIDS) && (!file->soft_refs || (state & EVENT_TRIGGERS)))
			may_skip = false;
	}
	WRITE_ONCE(listeners->may_skip, may_skip);
	WRITE_ONCE(listeners->in_scratch, !may_skip && !direct);
	WRITE_ONCE(listeners->only, only);
	WRITE_ONCE(listeners->only_perf, !event_files_listen(listeners));
	/* Pairs with the address dependencies of those who count: the lists are initialized. */
	smp_store_release(&listeners->counting,
			  listeners->only_perf && !listeners->perf_reads ? listeners->perf_events : NULL);
	WRITE_ONCE(listeners->direct, direct);
	WRITE_ONCE(listeners->by_pid, by_pid);
	WRITE_ONCE(listeners->by_own_pid, listeners->pid_off ? NULL : by_pid);
	WRITE_ONCE(listeners->fast, direct ? direct->rb->cpus : &no_buffer);
	/*
	 * Pairs with the address dependency in commit_other(): the filter is
	 * fully built before a probe can see it.
	 */
	smp_store_release(&listeners->prefilter, filter && filter->fast ? filter : NULL);
	event_notify_listeners(listeners->call);
}

static void set_state(struct trace_event_file *file, unsigned long flag, bool on)
{
	/*
	 * Pairs with the acquire in event_deliver_all() and deliver_one(), and the smp_rmb() in
	 * state_after_filters(): a probe that sees the flag also sees the filter, trigger or
	 * PID list that it announces.
	 */
	smp_mb__before_atomic();
	assign_bit(__ffs(flag), &file->state, on);
}

/* Call after any change to the file, or to the options or PID filter of its instance. */
void event_file_refresh(struct trace_event_file *file)
{
	struct trace_array *tr = file->tr;
	bool needed = event_file_on(file) || file->soft_refs;

	lockdep_assert_held(&trace_mutex);
	set_state(file, EVENT_FILTERED, rcu_access_pointer(file->filter));
	set_state(file, EVENT_EARLY, event_trigger_any_early(file));
	set_state(file, EVENT_TRIGGERS, !list_empty(&file->triggers));
	set_state(file, EVENT_PIDS, !file->standalone && trace_pids_active(&tr->event_pids));
	set_state(file, EVENT_EXTRAS, tr->holder || option_bit_on(tr, OPT_STACK) ||
		  option_bit_on(tr, OPT_USER_STACK) || (event_printk_on && !tr->name));
	if (file == instance_events(tr)->marker)
		WRITE_ONCE(tr->marker_triggers, !list_empty(&file->triggers));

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

static int soft_get(struct trace_event_file *file, struct refusal *why)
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

int event_soft_get(struct trace_event_file *file, struct refusal *why)
{
	const struct trace_event_kind *kind = file->call->class->kind;
	int err = soft_get(file, why);

	if (!err && kind && kind->confirm)
		kind->confirm(file->call);
	return err;
}

void event_soft_put(struct trace_event_file *file)
{
	file->soft_refs--;
	event_file_refresh(file);
}

void event_standalone_init(struct trace_event_file *file, struct trace_event_call *call)
{
	file->tr = &trace_top_level;
	file->call = call;
	file->standalone = true;
	INIT_LIST_HEAD(&file->triggers);
}

void event_standalone_exit(struct trace_event_file *file)
{
	if (file->listener_link.next)
		list_del_rcu(&file->listener_link);
}

/* The temporary soft reference attaches the probe, or detaches it when it is dropped. */
int event_file_enable(struct trace_event_file *file, bool on, struct refusal *why)
{
	int err;

	if (on == event_file_on(file))
		return 0;
	err = on ? event_soft_get(file, why) : soft_get(file, why);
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
		return ERR_PTR(refuse(why, -EBUSY, "the module of '%s' is not fully loaded", name));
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
