// SPDX-License-Identifier: GPL-2.0
/*
 * Selecting events by name, to enable or disable them. A spec that names a module is also kept
 * in its instance, and is applied whenever that module is loaded; see kept_specs.c.
 */
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "core/deferred.h"
#include "events/internal.h"
#include "events/kept_specs.h"
#include "lib/modules.h"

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

static bool text_matches(const char *glob, const char *text)
{
	return (glob[0] == '*' && !glob[1]) || glob_match(glob, text);
}

bool event_spec_names(const struct event_spec *spec, const char *system, const char *name)
{
	if (spec->system && !text_matches(spec->system, system))
		return false;
	return text_matches(spec->name, name) || (!spec->system && glob_match(spec->name, system));
}

bool event_spec_matches(const struct event_spec *spec, const struct trace_event_call *call)
{
	struct module *mod __maybe_unused = call->module;

	return event_can_enable(call) && event_spec_names(spec, event_system(call), trace_event_name(call)) &&
	       (!spec->module || (mod && !strcmp(module_name(mod), spec->module)));
}

bool event_matches(const struct trace_event_call *call, const char *system, const char *name)
{
	return event_spec_matches(&(struct event_spec){ system, name }, call);
}

static int select_file(struct xarray *files, struct trace_event_file *file, const struct event_spec *spec)
{
	return xa_err(xa_store(files, file->call->event.type, xa_tag_pointer(file, spec->on), GFP_KERNEL));
}

static bool is_glob(const char *text)
{
	return strpbrk(text, "*?[\\");
}

static int select_by_name(struct xarray *files, struct trace_array *tr, const struct event_spec *spec)
{
	struct trace_event_call *call = NULL;
	struct trace_event_file *file;
	int err = -ENOENT;

	while (err != -ENOMEM && (call = event_next_named(call, spec->name)))
		for_each_file_of(file, call)
			if (file->tr == tr && event_spec_matches(spec, call))
				err = select_file(files, file, spec);
	return err;
}

static int select_files(struct xarray *files, struct trace_array *tr, const struct event_spec *spec)
{
	bool one_system = spec->system && !is_glob(spec->system), system_matches = false;
	const struct event_spec rest = { "*", spec->name, .module = spec->module };
	struct trace_event_file *file;
	const char *system = NULL;
	int err = -ENOENT;

	if (spec->system && !is_glob(spec->name))
		return select_by_name(files, tr, spec);
	for_each_event_file(file, tr) {
		/* Neighbours mostly share the name of their system. */
		if (unlikely(event_system(file->call) != system)) {
			system = event_system(file->call);
			system_matches = one_system ? *system == *spec->system && !strcmp(system, spec->system) :
						      !spec->system || glob_match(spec->system, system);
		}
		if (likely(!system_matches) || !event_spec_matches(spec->system ? &rest : spec, file->call))
			continue;
		err = select_file(files, file, spec);
		if (err)
			break;
	}
	return err;
}

static int check_absent_module(const struct event_spec *spec, struct refusal *why)
{
	const char *end = spec->module;

	while (isalnum(*end) || *end == '_')
		end++;
	if (*end || end == spec->module || end - spec->module >= MODULE_NAME_LEN)
		return refuse_at(why, spec->module, -EINVAL, "'%.100s' cannot be a module's name",
				 spec->module);
	/* A module that is still loading may not have registered its events yet. */
	if (module_state_of(spec->module) == MODULE_STATE_LIVE)
		return refuse_at(why, strcmp(spec->name, "*") ? spec->name : spec->module, -EINVAL,
				 "the module '%s' has no event '%.100s'", spec->module, spec->name);
	return 0;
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
		event_kept_free(waiting);
		list_splice_init(&sel->waiting, waiting);
	}
	xa_destroy(&sel->files);
	event_kept_free(&sel->waiting);
	kfree(sel);
	return err;
}

static int begin_selection(struct trace_txn *txn, struct trace_array *tr)
{
	struct event_selection *sel = kmalloc(sizeof(*sel), GFP_KERNEL);

	if (!sel)
		return -ENOMEM;
	sel->tr = tr;
	xa_init(&sel->files);
	INIT_LIST_HEAD(&sel->waiting);
	trace_txn_add(txn, &sel->change, end_selection);
	return event_kept_copy(&sel->waiting, &instance_events(tr)->waiting);
}

int event_select(struct trace_txn *txn, struct trace_array *tr, struct event_spec spec,
		 struct refusal *why)
{
	int err = list_empty(&txn->changes) ? begin_selection(txn, tr) : 0;
	struct event_selection *sel;
	int changed;

	lockdep_assert_held(&trace_mutex);
	if (err)
		return err;
	sel = trace_first_change(&txn->changes, struct event_selection);
	err = select_files(&sel->files, tr, &spec);
	if (err && err != -ENOENT)
		return err;
	if (spec.on && spec.module)
		return (err ? check_absent_module(&spec, why) : 0) ?:
		       event_kept_add(&sel->waiting, &spec, !err, why);
	changed = spec.on ? 0 : event_kept_remove(&sel->waiting, &spec, why);
	if (changed < 0)
		return changed;
	return err && !changed ? explain_no_match(tr, &spec, why) : 0;
}

int event_spec_apply(struct trace_array *tr, struct event_spec spec, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, event_select(&txn, tr, spec, why), why);
}

/* The write that added @kept has long returned, so errors go only to error_log. */
static void log_failure(struct trace_array *tr, const struct kept_spec *kept, int err, struct refusal *why)
{
	if (!why->text[0])
		refuse(why, err, "the module '%s' was loaded, but %s", kept->spec.module,
		       err == -ENOENT ? "has no such event" : "memory ran out");
	trace_log_add(&tr->errors, "set_event", why->text, kept->text, strlen(kept->text), 0);
}

/* All the specs make one selection, so that an exception is not enabled even for a moment. */
static void apply_kept(struct trace_array *tr, const char *module)
{
	struct kept_spec *kept, *last = NULL;
	struct refusal why = {};
	struct xarray files;
	int err = 0;

	xa_init(&files);
	list_for_each_entry(kept, &instance_events(tr)->waiting, link) {
		if (strcmp(kept->spec.module, module))
			continue;
		last = kept;
		kept->loaded = true;
		err = err ?: select_files(&files, tr, &kept->spec);
		if (err == -ENOENT && kept->spec.on)
			log_failure(tr, kept, err, &(struct refusal){});
		if (err == -ENOENT)
			err = 0;
	}
	err = err ?: apply_selection(&files, &why);
	xa_destroy(&files);
	if (err && last)
		log_failure(tr, last, err, &why);
}

static int apply_on_load(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod __maybe_unused = data;
	struct trace_array *tr;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	for_each_instance(tr)
		apply_kept(tr, module_name(mod));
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
