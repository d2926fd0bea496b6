// SPDX-License-Identifier: GPL-2.0
/* Creating and removing instances, and the parts that other layers keep in them. */
#include <linux/export.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "core/comms.h"
#include "core/deferred.h"
#include "core/instance.h"
#include "core/printk.h"

DEFINE_MUTEX(trace_mutex);
LIST_HEAD(trace_instances);
struct trace_array trace_top_level;
bool trace_locked_down __ro_after_init;

static struct instance_part *parts[INSTANCE_PARTS];
static int nr_parts;

static int init_part(struct trace_array *tr, const struct instance_part *part)
{
	tr->parts[part->slot] = kzalloc(part->size, GFP_KERNEL);
	if (!tr->parts[part->slot])
		return -ENOMEM;
	return part->init ? part->init(tr) : 0;
}

int __init trace_part_register(struct instance_part *part)
{
	struct trace_array *tr;

	guard(mutex)(&trace_mutex);
	if (WARN_ON(nr_parts == INSTANCE_PARTS))
		return -ENOSPC;
	part->slot = nr_parts;
	parts[nr_parts++] = part;
	for_each_instance(tr) {
		int err = init_part(tr, part);

		if (WARN_ON(err))
			return err;
	}
	return 0;
}

int trace_parts_options_changed(struct trace_array *tr, struct refusal *why)
{
	int err = 0;

	for (int i = 0; i < nr_parts && !err; i++)
		if (parts[i]->options_changed)
			err = parts[i]->options_changed(tr, why);
	return err;
}

void trace_parts_remove_actions(struct trace_array *tr, const void *target)
{
	for (int i = 0; i < nr_parts; i++)
		if (parts[i]->remove_actions)
			parts[i]->remove_actions(tr, target);
}

void trace_parts_print_header(struct trace_array *tr, struct trace_seq *s)
{
	for (int i = 0; i < nr_parts; i++)
		if (parts[i]->print_header)
			parts[i]->print_header(tr, s);
}

void trace_parts_cleared(struct trace_array *tr)
{
	for (int i = 0; i < nr_parts; i++)
		if (parts[i]->cleared)
			parts[i]->cleared(tr);
}

void trace_parts_reset(struct trace_array *tr, struct reset *reset)
{
	for (int i = nr_parts; i--;)
		if (parts[i]->reset)
			parts[i]->reset(tr, reset);
}

/* Initializes what every instance has, apart from its parts. */
static int init_common(struct trace_array *tr, unsigned long buf_bytes)
{
	tr->tracer = &trace_nop_tracer;
	tr->clock = trace_clocks;
	tr->buffer_percent = DEFAULT_BUFFER_PERCENT;
	trace_log_init(&tr->errors);

	if (!alloc_cpumask_var(&tr->cpus, GFP_KERNEL) ||
	    !alloc_cpumask_var(&tr->booted.cpus, GFP_KERNEL) ||
	    trace_pids_init(&tr->function_pids) || trace_pids_init(&tr->event_pids))
		return -ENOMEM;
	cpumask_copy(tr->cpus, cpu_possible_mask);

	tr->rb = tr->rb ?: rb_create(buf_bytes);
	if (!tr->rb)
		return -ENOMEM;
	tr->rb->owner = tr;
	rb_set_overwrite(tr->rb, option_bit_on(tr, OPT_OVERWRITE));
	trace_update_fast_markers(tr);
	tr->cleared_at = rb_now(tr->rb);
	trace_save_boot_settings(tr);
	return 0;
}

/* The top level starts with a minimal ring buffer, since most kernels never trace. */
int __init trace_instances_init(void)
{
	int err;

	trace_options_init();
	err = init_common(&trace_top_level, 1);
	if (err)
		return err;
	list_add(&trace_top_level.link, &trace_instances);

	/* Under lockdown no file shows the trace, but a crash would still print it. */
	trace_locked_down = security_locked_down(LOCKDOWN_TRACEFS);
	if (trace_locked_down)
		rb_pause(trace_top_level.rb, RB_ALL_CPUS);
	return 0;
}

static bool is_reserved(const struct trace_array *tr)
{
	return rb_is_persistent(tr->rb) && !rb_is_backup(tr->rb);
}

/* @started is the number of parts that have been initialized. */
static void free_instance(struct trace_array *tr, int started)
{
	while (started--)
		if (parts[started]->exit)
			parts[started]->exit(tr);
	trace_pids_release(&tr->function_pids);

	/* Writers, trace_printk() and the oops dump all run with preemption off. */
	synchronize_rcu();

	for (int i = 0; i < nr_parts; i++)
		kfree(tr->parts[i]);
	trace_pids_free(&tr->function_pids);
	trace_pids_free(&tr->event_pids);
	kfree(rcu_access_pointer(tr->snapshot_cond));
	if (tr->snapshot)
		rb_destroy(tr->snapshot);
	if (tr->rb && !is_reserved(tr))
		rb_destroy(tr->rb);
	trace_log_clear(&tr->errors);
	free_cpumask_var(tr->cpus);
	free_cpumask_var(tr->booted.cpus);
	kfree_const(tr->systems);
	kfree_const(tr->name);
	kfree(tr);
}

struct trace_array *trace_instance_find(const char *name)
{
	struct trace_array *tr;

	lockdep_assert_held(&trace_mutex);
	for_each_instance(tr)
		if (tr->name && !strcmp(tr->name, name))
			return tr;
	return NULL;
}

static void inherit_options(unsigned long *options, const unsigned long *top)
{
	bitmap_copy(options, top, MAX_OPTIONS);
	__clear_bit(OPT_PRINTK_DEST, options);
	__clear_bit(OPT_COPY_MARKER, options);
	__clear_bit(OPT_FUNCTION_FORK, options);
	__clear_bit(OPT_EVENT_FORK, options);
}

static struct trace_array *new_instance(const char *name, const char *systems, struct ring_buffer *rb)
{
	struct trace_array *tr;
	int started = 0, err;

	if (trace_locked_down)
		return ERR_PTR(-EPERM);
	if (trace_instance_find(name))
		return ERR_PTR(-EEXIST);
	tr = kzalloc(sizeof(*tr), GFP_KERNEL);
	if (!tr)
		return ERR_PTR(-ENOMEM);

	inherit_options(tr->options, trace_top_level.options);
	tr->rb = rb;
	tr->expanded = true;
	tr->thresh = trace_top_level.thresh;
	tr->name = kstrdup(name, GFP_KERNEL);
	tr->systems = kstrdup(systems, GFP_KERNEL);

	err = init_common(tr, trace_buf_bytes) ?: trace_comm_alloc(NULL) ?: trace_comm_update(tr, NULL);
	inherit_options(tr->booted.options, trace_top_level.booted.options);
	if (!tr->name || (systems && !tr->systems))
		err = -ENOMEM;
	while (!err && started < nr_parts) {
		err = init_part(tr, parts[started]);
		started += !err;
	}
	if (err) {
		free_instance(tr, started);
		return ERR_PTR(err);
	}
	list_add_tail_rcu(&tr->link, &trace_instances);
	trace_update_fast_paths();
	return tr;
}

struct trace_array * __init trace_instance_add(const char *name, struct ring_buffer *rb)
{
	return new_instance(name, NULL, rb);
}

struct trace_array *trace_instance_create(const char *name, const char *systems, bool shared)
{
	struct trace_array *tr, *old;
	int err = 0;

	scoped_guard(mutex, &trace_mutex) {
		old = shared ? trace_instance_find(name) : NULL;
		tr = old ?: new_instance(name, systems, NULL);
		if (IS_ERR(tr))
			return tr;
		trace_instance_get(tr);
	}
	for (int i = 0; !old && !err && i < nr_parts; i++)
		err = parts[i]->create_files ? parts[i]->create_files(tr) : 0;
	if (!err)
		return tr;
	trace_instance_put(tr);
	trace_array_destroy(tr);
	return ERR_PTR(err);
}

int trace_instance_remove(struct trace_array *tr, struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	if (is_reserved(tr))
		return refuse(why, -EBUSY, "instance '%s' is in reserved memory, and stays", tr->name);
	/* Pairs with the release in trace_instance_put(): the last user has finished with @tr. */
	if (atomic_read_acquire(&tr->users))
		return refuse(why, -EBUSY,
			      "instance '%s' is in use: a file of it is open, or a driver has it",
			      tr->name);

	if (tr == trace_printk_instance)
		trace_option_set(tr, OPT_PRINTK_DEST, false, NULL);
	if (tr->tracer->stop)
		tr->tracer->stop(tr);
	tr->tracer = &trace_nop_tracer;
	trace_option_set(tr, OPT_COPY_MARKER, false, NULL);
	list_del_rcu(&tr->link);
	free_instance(tr, nr_parts);
	trace_update_fast_paths();
	return 0;
}

static void remove_spent_backups(struct work_struct *work)
{
	struct trace_array *tr, *next;

	scoped_guard(mutex, &trace_mutex)
		list_for_each_entry_safe(tr, next, &trace_instances, link)
			if (tr->consumed && rb_empty(tr->rb, RB_ALL_CPUS))
				trace_instance_remove(tr, NULL);
	trace_defer_finish(0);
}

void trace_remove_spent_backups(void)
{
	static DECLARE_WORK(work, remove_spent_backups);

	schedule_work(&work);
}

/**
 * trace_array_get_by_name - find or create an instance, and take a reference to it
 * @name: its directory under instances/
 * @systems: if it is created, a comma-separated list of the only event systems
 *	     that it is to have; NULL for all
 *
 * Context: May sleep.
 * Return: the instance, to be released with trace_array_put(), or NULL.
 */
struct trace_array *trace_array_get_by_name(const char *name, const char *systems)
{
	struct trace_array *tr = trace_instance_create(name, systems, true);

	return IS_ERR(tr) ? NULL : tr;
}
EXPORT_SYMBOL_GPL(trace_array_get_by_name);

/**
 * trace_array_put - drop a reference from trace_array_get_by_name()
 * @tr: the instance, or NULL
 *
 * The instance continues to exist until it is removed.
 *
 * Context: Any context.
 */
void trace_array_put(struct trace_array *tr)
{
	if (tr)
		trace_instance_put(tr);
}
EXPORT_SYMBOL_GPL(trace_array_put);

static int remove_if_exists(struct trace_array *target)
{
	struct trace_array *tr;

	guard(mutex)(&trace_mutex);
	for_each_instance(tr)
		if (tr == target && tr->name)
			return trace_instance_remove(tr, NULL);
	return -ENODEV;
}

/**
 * trace_array_destroy - remove an instance
 * @target: the instance. The caller has dropped its reference, so it may be gone already.
 *
 * Context: May sleep.
 * Return: 0, -EBUSY if it is in use or persistent, -ENODEV if it no longer exists,
 * or -EINVAL if @target is NULL.
 */
int trace_array_destroy(struct trace_array *target)
{
	/* A deferred step removes the directory. Run it now, so that the name can be reused. */
	return target ? trace_defer_finish(remove_if_exists(target)) : -EINVAL;
}
EXPORT_SYMBOL_GPL(trace_array_destroy);
