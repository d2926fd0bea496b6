// SPDX-License-Identifier: GPL-2.0
/*
 * Selecting events by name, to enable or disable them. A spec that names a module which is not
 * loaded waits in its instance. It is applied, and then dropped, when that module loads.
 */
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "core/deferred.h"
#include "events/internal.h"
#include "lib/modules.h"

#define MODULE_MARK		":mod:"
#define MAX_WAITING_SPECS	1024

struct waiting_spec {
	struct list_head link;
	struct event_spec spec;
	char text[];
};

/* The events that a transaction enables or disables. */
struct event_selection {
	struct trace_change change;
	struct trace_array *tr;
	struct xarray files;		/* by type; the pointer tag is 1 to enable */
	struct list_head waiting;	/* replaces the instance's list on commit */
};

struct event_spec event_spec_parse(char *text)
{
	struct event_spec spec = { .on = *text != '!' };
	char *mark = strstr(text, MODULE_MARK), *colon;

	spec.name = text + !spec.on;
	if (mark) {
		spec.module = strreplace(mark + strlen(MODULE_MARK), '-', '_');
		*mark = '\0';
		if (!*spec.name)
			spec.system = spec.name = "*";
	}
	colon = strchr(text, ':');
	if (colon) {
		*colon = '\0';
		spec.system = *spec.name ? spec.name : "*";
		spec.name = colon[1] ? colon + 1 : "*";
	}
	return spec;
}

static bool names_match(const struct event_spec *spec, const char *system, const char *name)
{
	if (spec->system && !glob_match(spec->system, system))
		return false;
	return glob_match(spec->name, name) || (!spec->system && glob_match(spec->name, system));
}

bool event_matches(const struct trace_event_call *call, const char *system, const char *name)
{
	return event_can_enable(call) && names_match(&(struct event_spec){ system, name },
						     event_system(call), trace_event_name(call));
}

static int format_spec(char *to, size_t size, const struct event_spec *spec)
{
	return snprintf(to, size, "%s%s%s" MODULE_MARK "%s", spec->system ?: "",
			spec->system ? ":" : "", spec->name, spec->module);
}

/* new->text holds the spec as set_event lists it, then a copy that new->spec points into. */
static int add_waiting(struct list_head *specs, const struct event_spec *spec)
{
	size_t size = format_spec(NULL, 0, spec) + 1;
	struct waiting_spec *new = kmalloc(struct_size(new, text, 2 * size), GFP_KERNEL);

	if (!new)
		return -ENOMEM;
	format_spec(new->text, size, spec);
	new->spec = event_spec_parse(memcpy(new->text + size, new->text, size));
	list_add_tail(&new->link, specs);
	return 0;
}

static void drop_waiting(struct waiting_spec *waiting)
{
	list_del(&waiting->link);
	kfree(waiting);
}

void event_free_waiting(struct list_head *specs)
{
	while (!list_empty(specs))
		drop_waiting(list_first_entry(specs, struct waiting_spec, link));
}

/* Drop the waiting specs that @spec covers. Returns whether there were any. */
static bool drop_covered(struct list_head *specs, const struct event_spec *spec)
{
	struct waiting_spec *waiting, *next;
	bool any = false;

	list_for_each_entry_safe(waiting, next, specs, link) {
		const struct event_spec *old = &waiting->spec;

		if ((spec->module && strcmp(spec->module, old->module)) ||
		    !names_match(spec, old->system ?: old->name, old->name))
			continue;
		drop_waiting(waiting);
		any = true;
	}
	return any;
}

void event_show_waiting(struct seq_file *m, struct trace_array *tr)
{
	struct waiting_spec *waiting;

	list_for_each_entry(waiting, &instance_events(tr)->waiting, link)
		seq_printf(m, "%s\n", waiting->text);
}

/*
 * The file of @tr after @file, or the first if @file is NULL. A @name restricts it to that
 * event name.
 */
static struct trace_event_file *next_candidate(struct trace_array *tr,
					       struct trace_event_file *file, const char *name)
{
	struct trace_event_call *call = file ? file->call : NULL;
	struct list_head *head = &instance_events(tr)->files, *next = (file ? &file->link : head)->next;

	if (!name)
		return next == head ? NULL : list_entry(next, struct trace_event_file, link);
	while ((call = event_next_named(call, name)))
		for_each_file_of(file, call)
			if (file->tr == tr)
				return file;
	return NULL;
}

static int select_files(struct xarray *files, struct trace_array *tr, const struct event_spec *spec)
{
	const char *exact = spec->system && !strpbrk(spec->name, "*?[\\") ? spec->name : NULL;
	struct trace_event_file *file = NULL;
	const char *other_system = NULL;
	int err = -ENOENT;

	while (err != -ENOMEM && (file = next_candidate(tr, file, exact))) {
		struct module *mod = file->call->module;

		/* Neighbours mostly share the name of their system. */
		if (event_system(file->call) == other_system)
			continue;
		if (spec->system && !glob_match(spec->system, event_system(file->call))) {
			other_system = event_system(file->call);
			continue;
		}
		if (event_matches(file->call, spec->system, spec->name) &&
		    (!spec->module || (mod && !strcmp(module_name(mod), spec->module))))
			err = xa_err(xa_store(files, file->call->event.type,
					      xa_tag_pointer(file, spec->on), GFP_KERNEL));
	}
	return err;
}

static int wait_for_module(struct event_selection *sel, const struct event_spec *spec,
			   struct refusal *why)
{
	const char *end = spec->module;

	while (isalnum(*end) || *end == '_')
		end++;
	if (*end || end == spec->module || end - spec->module >= MODULE_NAME_LEN)
		return refuse_at(why, spec->module, -EINVAL, "'%.100s' cannot be a module's name",
				 spec->module);
	/* A module that is still loading may not have registered its events yet. */
	if (module_state_of(spec->module) == MODULE_STATE_LIVE)
		return refuse_at(why, spec->name, -EINVAL, "the module '%s' has no event '%.100s'",
				 spec->module, spec->name);
	drop_covered(&sel->waiting, spec);
	if (list_count_nodes(&sel->waiting) == MAX_WAITING_SPECS)
		return refuse(why, -ENOSPC, "no room for '%s': %d entries already wait for modules",
			      spec->module, MAX_WAITING_SPECS);
	return add_waiting(&sel->waiting, spec);
}

static int explain_no_match(struct trace_array *tr, const struct event_spec *spec,
			    struct refusal *why)
{
	bool system = !spec->system;
	struct trace_event_file *file;

	if (spec->module)
		return refuse_at(why, spec->module, -EINVAL,
				 "no event of module '%.100s' matches, nor does a waiting entry",
				 spec->module);
	for_each_event_file(file, tr)
		system = system || event_matches(file->call, spec->system, "*");
	return refuse_at(why, system ? spec->name : spec->system, -EINVAL,
			 "no %s is called '%.100s'; see available_events",
			 system ? "event" : "system", system ? spec->name : spec->system);
}

/*
 * Enable first, then disable. Only enabling can fail. Also, the tracepoint core waits for a
 * grace period if a first probe is added soon after a last one was removed.
 */
static int apply_selection(struct xarray *files, struct refusal *why)
{
	unsigned long type;
	void *entry;
	int err = 0;

	xa_for_each(files, type, entry) {
		struct trace_event_file *file = xa_untag_pointer(entry);

		if (event_file_on(file) == xa_pointer_tag(entry))
			xa_erase(files, type);
		else if (!err && xa_pointer_tag(entry))
			err = event_file_enable(file, true, why);
		cond_resched();
	}
	/* The remaining entries differ from the old state. After a failure, undo the enabling. */
	xa_for_each(files, type, entry) {
		if (xa_pointer_tag(entry) == !!err)
			event_file_enable(xa_untag_pointer(entry), false, NULL);
		cond_resched();
	}
	return err;
}

struct selection_undo {
	struct trace_deferred step;
	size_t count;
	void *files[];		/* tagged as in the selection; each holds a reference */
};

static int undo_selection(struct trace_deferred *step, int failure)
{
	struct selection_undo *undo = container_of(step, struct selection_undo, step);

	if (failure)
		mutex_lock(&trace_mutex);
	for (size_t i = 0; i < undo->count; i++) {
		struct trace_event_file *file = xa_untag_pointer(undo->files[i]);

		if (failure && !file->gone)
			event_file_enable(file, !xa_pointer_tag(undo->files[i]), NULL);
		event_file_put(file);
	}
	if (failure)
		mutex_unlock(&trace_mutex);
	return 0;
}

/*
 * A uprobe is registered in a deferred step. If that fails, the @files that changed with it
 * are changed back. They have changed already, so this allocation must not fail.
 */
static void defer_undo(struct xarray *files)
{
	struct selection_undo *undo;
	unsigned long type;
	size_t count = 0;
	void *entry;

	xa_for_each(files, type, entry)
		count++;
	undo = kvzalloc(struct_size(undo, files, count), GFP_KERNEL | __GFP_NOFAIL);
	xa_for_each(files, type, entry) {
		refcount_inc(&((struct trace_event_file *)xa_untag_pointer(entry))->refs);
		undo->files[undo->count++] = entry;
	}
	trace_defer_add(&undo->step, undo_selection);
}

static int end_selection(struct list_head *changes, int err, struct refusal *why)
{
	struct event_selection *sel = trace_first_change(changes, struct event_selection);
	struct list_head *waiting = &instance_events(sel->tr)->waiting;

	err = err ?: apply_selection(&sel->files, why);
	if (!err) {
		if (trace_defer_pending())
			defer_undo(&sel->files);
		event_free_waiting(waiting);
		list_splice_init(&sel->waiting, waiting);
	}
	xa_destroy(&sel->files);
	event_free_waiting(&sel->waiting);
	kfree(sel);
	return err;
}

static int begin_selection(struct trace_txn *txn, struct trace_array *tr)
{
	struct event_selection *sel = kmalloc(sizeof(*sel), GFP_KERNEL);
	struct waiting_spec *waiting;
	int err = 0;

	if (!sel)
		return -ENOMEM;
	sel->tr = tr;
	xa_init(&sel->files);
	INIT_LIST_HEAD(&sel->waiting);
	trace_txn_add(txn, &sel->change, end_selection);
	list_for_each_entry(waiting, &instance_events(tr)->waiting, link)
		err = err ?: add_waiting(&sel->waiting, &waiting->spec);
	return err;
}

int event_select(struct trace_txn *txn, struct trace_array *tr, struct event_spec spec,
		 struct refusal *why)
{
	int err = list_empty(&txn->changes) ? begin_selection(txn, tr) : 0;
	struct event_selection *sel;

	lockdep_assert_held(&trace_mutex);
	if (err)
		return err;
	sel = trace_first_change(&txn->changes, struct event_selection);
	err = select_files(&sel->files, tr, &spec);
	if (!spec.on && drop_covered(&sel->waiting, &spec) && err == -ENOENT)
		return 0;
	if (err != -ENOENT)
		return err;
	return spec.on && spec.module ? wait_for_module(sel, &spec, why) :
					explain_no_match(tr, &spec, why);
}

int event_spec_apply(struct trace_array *tr, struct event_spec spec, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, event_select(&txn, tr, spec, why), why);
}

/* The write that added @waiting has long returned, so errors go only to error_log. */
static void apply_waiting(struct trace_array *tr, const struct waiting_spec *waiting)
{
	struct refusal why = {};
	struct xarray files;
	int err;

	xa_init(&files);
	err = select_files(&files, tr, &waiting->spec) ?: apply_selection(&files, &why);
	xa_destroy(&files);
	if (!err)
		return;
	if (!why.text[0])
		refuse(&why, err, "the module '%s' was loaded, but %s", waiting->spec.module,
		       err == -ENOENT ? "has no such event" : "memory ran out");
	trace_log_add(&tr->errors, "set_event", why.text, waiting->text, strlen(waiting->text), 0);
}

static int apply_on_load(struct notifier_block *block, unsigned long state, void *data)
{
	struct waiting_spec *waiting, *next;
	struct module *mod __maybe_unused = data;
	struct trace_array *tr;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	for_each_instance(tr) {
		list_for_each_entry_safe(waiting, next, &instance_events(tr)->waiting, link) {
			if (strcmp(waiting->spec.module, module_name(mod)))
				continue;
			apply_waiting(tr, waiting);
			drop_waiting(waiting);
		}
	}
	return NOTIFY_OK;
}

/* A module's tracepoints follow their static keys only after the host's notifiers have run. */
static struct notifier_block module_nb = { .notifier_call = apply_on_load, .priority = -1 };

static int __init select_init(void)
{
	return register_module_notifier(&module_nb);
}
early_initcall(select_init);

/**
 * trace_array_set_clr_event - enable or disable events in an instance
 * @tr: the instance
 * @system: a glob for the system, or NULL for any
 * @event: a glob for the event, or NULL for all
 * @enable: true to enable, false to disable
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: 0, -ENOENT if @tr is NULL, -EINVAL if no event matches, or the error from
 * enabling an event. After an error no event has changed.
 */
int trace_array_set_clr_event(struct trace_array *tr, const char *system, const char *event,
			      bool enable)
{
	struct event_spec spec = { system ?: "*", event ?: "*", enable };
	int err;

	if (!tr)
		return -ENOENT;
	scoped_guard(mutex, &trace_mutex)
		err = event_spec_apply(tr, spec, NULL);
	return trace_defer_finish(err);
}
EXPORT_SYMBOL_GPL(trace_array_set_clr_event);

/**
 * trace_set_clr_event - enable or disable events in the top-level instance
 * @system: a glob for the system, or NULL for any
 * @event: a glob for the event, or NULL for all
 * @set: non-zero to enable, 0 to disable
 *
 * Context: May sleep. Takes trace_mutex.
 * Return: As for trace_array_set_clr_event().
 */
int trace_set_clr_event(const char *system, const char *event, int set)
{
	return trace_array_set_clr_event(&trace_top_level, system, event, set);
}
EXPORT_SYMBOL_GPL(trace_set_clr_event);
