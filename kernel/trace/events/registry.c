// SPDX-License-Identifier: GPL-2.0
/* The registry of events, of the kernel and its modules, and their files in each instance. */
#include <linux/hashtable.h>
#include <linux/slab.h>
#include <linux/stringhash.h>
#include <linux/xarray.h>

#include "events/internal.h"
#include "events/kept_specs.h"
#include "events/trigger/trigger.h"
#include "lib/tracepoints.h"
#include "output/output.h"
#include "output/record_type.h"

static LIST_HEAD(calls);
static DEFINE_XARRAY(by_type);
static DEFINE_HASHTABLE(by_name, 11);
static struct kmem_cache *file_cache;

struct trace_event_call *event_by_type(u64 type)
{
	return type < EVENT_TYPES ? xa_load(&by_type, type) : NULL;
}

static struct hlist_head *bucket_of(const char *name)
{
	return &by_name[hash_32(full_name_hash(NULL, name, strlen(name)), HASH_BITS(by_name))];
}

struct trace_event_call *event_next_named(struct trace_event_call *call, const char *name)
{
	struct hlist_node *next = call ? call->by_name.next : bucket_of(name)->first;

	lockdep_assert_held(&trace_mutex);
	call = hlist_entry_safe(next, struct trace_event_call, by_name);
	hlist_for_each_entry_from(call, by_name)
		if (!strcmp(trace_event_name(call), name))
			break;
	return call;
}

void event_set_findable(struct trace_event_call *call, bool findable)
{
	if (!findable)
		hlist_del_init(&call->by_name);
	else if (hlist_unhashed(&call->by_name))
		hlist_add_head(&call->by_name, bucket_of(trace_event_name(call)));
}

/* Two modules may define the same name. The older event wins; it comes last in the bucket. */
struct trace_event_call *event_find(const char *system, const char *name)
{
	struct trace_event_call *call = NULL, *found = NULL;

	while ((call = event_next_named(call, name)))
		if (!strcmp(event_system(call), system))
			found = call;
	return found;
}

struct trace_event_file *event_file_find(struct trace_array *tr, const char *system,
					 const char *name)
{
	struct trace_event_call *call = event_find(system, name);
	struct trace_event_file *file;

	if (call)
		for_each_file_of(file, call)
			if (file->tr == tr)
				return file;
	return NULL;
}

bool event_pin(struct trace_event_call *call)
{
	lockdep_assert_held(&trace_mutex);
	if (!event_pin_module(call))
		return false;
	call->users++;
	return true;
}

void event_unpin(struct trace_event_call *call)
{
	lockdep_assert_held(&trace_mutex);
	call->users--;
	event_notify_released(call);
	module_put(call->module);
}

/* A driver's instance may have asked for only some systems. */
static bool instance_wants(const struct trace_array *tr, const struct trace_event_call *call)
{
	const char *system = event_system(call), *list = tr->systems;
	size_t len = strlen(system);

	if (!list || call->event.type == RECORD_PRINT)
		return true;
	for (; *list; list += strspn(list, ", ")) {
		size_t word = strcspn(list, ", ");

		if (word == len && !strncmp(list, system, len))
			return true;
		list += word;
	}
	return false;
}

static struct trace_event_file *add_file(struct trace_array *tr, struct trace_event_call *call)
{
	struct trace_event_file *file = kmem_cache_zalloc(file_cache, GFP_KERNEL);

	if (!file)
		return NULL;
	file->tr = tr;
	file->call = call;
	INIT_LIST_HEAD(&file->triggers);
	refcount_set(&file->refs, 1);
	list_add_tail(&file->link, &instance_events(tr)->files);
	hlist_add_head(&file->in_call, &call->files);
	if (call->event.type == RECORD_PRINT)
		instance_events(tr)->marker = file;
	return file;
}

void event_file_put(struct trace_event_file *file)
{
	if (refcount_dec_and_test(&file->refs))
		kmem_cache_free(file_cache, file);
}

/* Remove the triggers first: they hold soft references to other files, and may enable them. */
static void disable_files(struct list_head *files)
{
	struct trace_event_file *file;
	LIST_HEAD(triggers);

	list_for_each_entry(file, files, link)
		event_trigger_remove_all(file, &triggers);
	event_trigger_free_list(&triggers);

	list_for_each_entry(file, files, link) {
		event_file_enable(file, false, NULL);
		event_file_set_filter(file, NULL);
		cond_resched();
	}
}

void event_shut_down(struct trace_event_call *call)
{
	struct trace_event_file *file;
	LIST_HEAD(triggers);

	for_each_file_of(file, call) {
		event_trigger_remove_all(file, &triggers);
		event_trigger_remove_by_target(file, &triggers);
		if (file->soft_refs)
			trace_parts_remove_actions(file->tr, file);
	}
	event_trigger_free_list(&triggers);
	for_each_file_of(file, call)
		event_file_enable(file, false, NULL);
}

/* Remove and release @files, with one grace period for all if any has listened or @wait is set. */
static void remove_files(struct list_head *files, bool wait)
{
	struct trace_event_file *file, *next;

	disable_files(files);
	list_for_each_entry(file, files, link) {
		if (file->listener_link.next) {
			list_del_rcu(&file->listener_link);
			wait = true;
		}
		hlist_del(&file->in_call);
		WRITE_ONCE(file->gone, true);
		event_dir_remove(file);
		cond_resched();
	}
	if (wait)
		trace_tp_synchronize();
	list_for_each_entry_safe(file, next, files, link)
		event_file_put(file);
}

static void exit_instance(struct trace_array *tr)
{
	LIST_HEAD(files);

	list_splice_init(&instance_events(tr)->files, &files);
	remove_files(&files, false);
	event_kept_free(&instance_events(tr)->waiting);
	trace_pids_release(&tr->event_pids);
	event_removed_release(tr);
}

/* Disables all events of the instance, and removes their triggers and filters. */
void event_disable_all(struct trace_array *tr)
{
	disable_files(&instance_events(tr)->files);
}

static void reset_instance(struct trace_array *tr, struct reset *reset)
{
	event_disable_all(tr);
	event_clear_system_filters(tr);
	event_kept_free(&instance_events(tr)->waiting);
	trace_pids_clear(&tr->event_pids);
	/*
	 * A tracer that could not be reset keeps its trace, which may have records of removed
	 * events.
	 */
	if (!instance_has_tracer(tr) && !trace_output_has_iters())
		event_removed_release(tr);
}

static int init_instance(struct trace_array *tr)
{
	struct trace_event_call *call;

	INIT_LIST_HEAD(&instance_events(tr)->files);
	INIT_LIST_HEAD(&instance_events(tr)->waiting);
	list_for_each_entry(call, &calls, list) {
		if (instance_wants(tr, call) && !add_file(tr, call)) {
			exit_instance(tr);
			return -ENOMEM;
		}
	}
	return 0;
}

static int options_changed(struct trace_array *tr, struct refusal *why)
{
	event_refresh_all(tr);
	return trace_pids_follow(&tr->event_pids, option_bit_on(tr, OPT_EVENT_FORK));
}

/* How many events the header of "trace" lists with their missed hits. The rest are summed up. */
#define MAX_NAMED_MISSES 16

static void print_missed(struct trace_array *tr, struct trace_seq *s)
{
	unsigned long others = 0;
	struct trace_event_file *file;
	unsigned int named = 0;

	guard(mutex)(&trace_mutex);
	for_each_event_file(file, tr) {
		const struct trace_event_kind *kind = file->call->class->kind;
		/* An instance that has never listened has missed nothing. */
		unsigned long missed = file->listener_link.next && kind && kind->missed ?
				       kind->missed(file->call) : 0;

		/* Long names must leave room for the rest of the header. */
		if (missed && named++ < MAX_NAMED_MISSES &&
		    trace_seq_used(s) < TRACE_SEQ_BUFFER_SIZE / 2)
			trace_seq_printf(s, "# hits-missed: %lu by %s/%s\n", missed,
					 event_system(file->call), trace_event_name(file->call));
		else
			others += missed;
	}
	if (others)
		trace_seq_printf(s, "# hits-missed: %lu by other probes\n", others);
	if (named)
		trace_seq_puts(s, "#\n");
}

struct instance_part event_part = {
	.size = sizeof(struct instance_events),
	.init = init_instance,
	.exit = exit_instance,
	.reset = reset_instance,
	.options_changed = options_changed,
	.print_header = print_missed,
};

static int assign_type(struct trace_event_call *call)
{
	int err = trace_output_register(&call->event);

	if (err == -EBUSY && event_removed_free_types())
		err = trace_output_register(&call->event);
	return err == -EBUSY ? -ENOSPC : err;
}

/* Give an event its type number and make it findable. This creates no files. */
static int event_register(struct trace_event_call *call, struct module *mod)
{
	struct trace_event_fields *field;
	int err;

	lockdep_assert_held(&trace_mutex);
	for_each_field(field, call->class->fields(call)) {
		trace_output_init_field(field);
		if (field->filter_type == FILTER_PTR_STRING)
			call->flags |= TRACE_EVENT_FL_STRING_PTR;
	}
	call->module = mod;

	err = event_can_enable(call) ? assign_type(call) : 0;
	if (err)
		return err;
	err = xa_err(xa_store(&by_type, call->event.type, call, GFP_KERNEL));
	if (err) {
		trace_output_replace(&call->event, NULL);
		return err;
	}
	list_add_tail(&call->list, &calls);
	event_set_findable(call, true);
	return 0;
}

static bool is_custom_on_syscall(const struct trace_event_call *call)
{
	return TRACE_SYSCALL_PROBES_FAULT && call->flags & TRACE_EVENT_FL_CUSTOM &&
	       str_has_prefix(((struct tracepoint *)call->data)->name, "sys_");
}

void event_remove_list(struct list_head *removed, bool wait)
{
	struct trace_event_call *call;
	struct trace_event_file *file;
	bool custom = false;
	LIST_HEAD(files);

	lockdep_assert_held(&trace_mutex);
	list_for_each_entry(call, removed, list) {
		xa_erase(&by_type, call->event.type);
		event_set_findable(call, false);
		for_each_file_of(file, call) {
			event_removed_track(file);
			list_move_tail(&file->link, &files);
		}
		wait = wait || call->listeners;
		custom |= call->listeners && is_custom_on_syscall(call);
	}
	remove_files(&files, wait);
	/* Such a probe, which is in the module's text, may be preempted before its guard. */
	if (custom)
		tracepoint_synchronize_unregister();
}

static int add_files(struct trace_event_call *call)
{
	struct trace_array *tr;

	for_each_instance(tr) {
		struct trace_event_file *file;
		int err;

		if (!instance_wants(tr, call))
			continue;
		file = add_file(tr, call);
		err = file ? event_dir_add(file) : -ENOMEM;
		if (err)
			return err;
	}
	return 0;
}

int event_add(struct trace_event_call *call, struct module *mod)
{
	int err = event_register(call, mod);
	LIST_HEAD(failed);

	if (err)
		return err;
	err = add_files(call);
	if (err) {
		list_move(&call->list, &failed);
		event_remove_list(&failed, false);
		list_del(&call->list);
		trace_output_replace(&call->event, NULL);
	}
	return err;
}

#ifdef CONFIG_MODULES
/* A module loads even if its events cannot be added. */
static void add_module(struct module *mod)
{
	int err = event_eval_maps_add(mod->trace_evals, mod->num_trace_evals, mod);

	if (mod->num_trace_events && trace_module_has_bad_taint(mod)) {
		pr_warn("tracing: %s taints the kernel, so its events are left out\n", mod->name);
		return;
	}
	for (unsigned int i = 0; i < mod->num_trace_events && !err; i++)
		err = event_add(mod->trace_events[i], mod);
	if (err)
		pr_warn("tracing: some events of %s are missing: %pe\n", mod->name, ERR_PTR(err));
}

static void remove_module(struct module *mod)
{
	struct trace_event_call *call, *next;
	struct trace_array *tr;
	LIST_HEAD(removed);

	for_each_instance(tr)
		event_kept_unload(tr, mod->name);
	event_eval_maps_remove(mod);
	if (!mod->num_trace_events)
		return;

	list_for_each_entry_safe(call, next, &calls, list)
		if (call->module == mod)
			list_move_tail(&call->list, &removed);
	event_remove_list(&removed, false);
	list_for_each_entry_safe(call, next, &removed, list)
		event_finish_remove(call);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	guard(mutex)(&trace_mutex);
	if (state == MODULE_STATE_COMING) {
		add_module(mod);
	} else if (state == MODULE_STATE_GOING) {
		remove_module(mod);
		/* Wait for readers that may still be printing a string in the module. */
		down_write(&trace_output_sem);
		up_write(&trace_output_sem);
	}
	return NOTIFY_OK;
}

/* Run before the tracepoint core's notifier, at priority 0, which expects no probes to be left. */
static struct notifier_block module_nb = { .notifier_call = module_changed, .priority = 1 };

static int __init registry_init(void)
{
	return register_module_notifier(&module_nb);
}
early_initcall(registry_init);
#endif

void __init event_core_init(void)
{
	file_cache = KMEM_CACHE(trace_event_file, SLAB_PANIC);

	scoped_guard(mutex, &trace_mutex) {
		event_eval_maps_add(__start_ftrace_eval_maps,
				    __stop_ftrace_eval_maps - &__start_ftrace_eval_maps[0], NULL);
		/* The tracers' own record types come first. */
		for_each_builtin_call(call)
			if (!event_can_enable(*call) && event_fields(*call))
				WARN_ON(event_register(*call, NULL));
		for_each_builtin_call(call)
			if (event_can_enable(*call) && !((*call)->flags & TRACE_EVENT_FL_ABSENT))
				WARN_ON(event_register(*call, NULL));
	}
	trace_part_register(&event_part);
	trace_actions_register(event_actions);
}

/**
 * trace_get_event_file - look up an event, and pin it and its instance
 * @instance: the name of the instance, or NULL for the top level
 * @system: the event's system, which is its directory under events/
 * @event: the event's name
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: The file, to be released with trace_put_event_file(). Otherwise an ERR_PTR():
 * -ENOENT for no such instance, -EINVAL for no such event, or -EBUSY if the event's
 * module is unloading.
 */
struct trace_event_file *trace_get_event_file(const char *instance, const char *system,
					      const char *event)
{
	struct trace_event_file *file;
	struct trace_array *tr;

	guard(mutex)(&trace_mutex);
	tr = instance ? trace_instance_find(instance) : &trace_top_level;
	if (!tr)
		return ERR_PTR(-ENOENT);
	file = event_file_find(tr, system, event);
	if (!file)
		return ERR_PTR(-EINVAL);
	if (!try_module_get(file->call->module))
		return ERR_PTR(-EBUSY);
	file->call->users++;
	trace_instance_get(tr);
	return file;
}
EXPORT_SYMBOL_GPL(trace_get_event_file);

/**
 * trace_put_event_file - unpin an event and its instance
 * @file: the result of trace_get_event_file()
 *
 * Context: May sleep. Takes trace_mutex.
 */
void trace_put_event_file(struct trace_event_file *file)
{
	guard(mutex)(&trace_mutex);
	event_unpin(file->call);
	trace_instance_put(file->tr);
}
EXPORT_SYMBOL_GPL(trace_put_event_file);
