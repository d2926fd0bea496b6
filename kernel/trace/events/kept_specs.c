// SPDX-License-Identifier: GPL-2.0
/*
 * The ":mod:" specs that an instance keeps, in the order in which each load applies them. One
 * that disables is an exception to those before it.
 *
 * There are many ways to disable an event of a loaded module. None of them has to know of this
 * list, because the exceptions are taken from the events themselves when the module is unloaded.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "events/internal.h"
#include "events/kept_specs.h"

#define MAX_KEPT_SPECS 1024

static int format_spec(char *to, size_t size, const struct event_spec *spec)
{
	return snprintf(to, size, "%s%s%s%s" MODULE_MARK "%s", spec->on ? "" : "!", spec->system ?: "",
			spec->system ? ":" : "", spec->name, spec->module);
}

static struct kept_spec *new_spec(const struct event_spec *spec, bool loaded)
{
	size_t size = format_spec(NULL, 0, spec) + 1;
	struct kept_spec *new = kmalloc(struct_size(new, text, 2 * size), GFP_KERNEL);

	if (!new)
		return NULL;
	format_spec(new->text, size, spec);
	new->spec = event_spec_parse(memcpy(new->text + size, new->text, size));
	new->loaded = loaded;
	return new;
}

static void drop_spec(struct kept_spec *kept)
{
	list_del(&kept->link);
	kfree(kept);
}

void event_kept_free(struct list_head *specs)
{
	while (!list_empty(specs))
		drop_spec(list_first_entry(specs, struct kept_spec, link));
}

int event_kept_copy(struct list_head *to, const struct list_head *from)
{
	const struct kept_spec *kept;

	list_for_each_entry(kept, from, link) {
		struct kept_spec *new = new_spec(&kept->spec, kept->loaded);

		if (!new)
			return -ENOMEM;
		list_add_tail(&new->link, to);
	}
	return 0;
}

static bool is_of(const struct kept_spec *kept, const char *module)
{
	return !strcmp(kept->spec.module, module);
}

/* The first spec for @module, or NULL. It is never an exception. */
static struct kept_spec *first_of(struct list_head *specs, const char *module)
{
	struct kept_spec *kept;

	list_for_each_entry(kept, specs, link)
		if (is_of(kept, module))
			return kept;
	return NULL;
}

static void drop_idle_exceptions(struct list_head *specs)
{
	struct kept_spec *kept, *next;

	list_for_each_entry_safe(kept, next, specs, link)
		if (!kept->spec.on && first_of(specs, kept->spec.module) == kept)
			drop_spec(kept);
}

/* Drop the enabling specs that @spec covers. Returns whether there were any. */
static bool drop_covered(struct list_head *specs, const struct event_spec *spec)
{
	struct kept_spec *kept, *next;
	bool any = false;

	list_for_each_entry_safe(kept, next, specs, link) {
		const struct event_spec *old = &kept->spec;

		if (!old->on || (spec->module && !is_of(kept, spec->module)) ||
		    !event_spec_names(spec, old->system ?: old->name, old->name))
			continue;
		drop_spec(kept);
		any = true;
	}
	if (any)
		drop_idle_exceptions(specs);
	return any;
}

/* An equal spec moves to the end. */
static int append_spec(struct list_head *specs, const struct event_spec *spec, bool loaded,
		       struct refusal *why)
{
	struct kept_spec *new __free(kfree) = new_spec(spec, loaded);
	struct kept_spec *kept, *next;

	if (!new)
		return -ENOMEM;
	list_for_each_entry_safe(kept, next, specs, link)
		if (!strcmp(kept->text, new->text))
			drop_spec(kept);
	if (list_count_nodes(specs) == MAX_KEPT_SPECS)
		return refuse(why, -ENOSPC, "no room for '%s': %d entries are already kept for modules",
			      spec->module, MAX_KEPT_SPECS);
	list_add_tail(&no_free_ptr(new)->link, specs);
	return 0;
}

/* Keep a spec that enables events. @loaded says that it applies to its module now. */
int event_kept_add(struct list_head *specs, const struct event_spec *spec, bool loaded,
		   struct refusal *why)
{
	drop_covered(specs, spec);
	return append_spec(specs, spec, loaded, why);
}

/* Apply a spec that disables events. Returns whether it has changed @specs, or an error. */
int event_kept_remove(struct list_head *specs, const struct event_spec *spec, struct refusal *why)
{
	bool dropped = drop_covered(specs, spec);
	const struct kept_spec *first = spec->module ? first_of(specs, spec->module) : NULL;

	if (!first || first->loaded)
		return dropped;
	return append_spec(specs, spec, false, why) ?: true;
}

void event_show_waiting(struct seq_file *m, struct trace_array *tr)
{
	struct kept_spec *kept;

	list_for_each_entry(kept, &instance_events(tr)->waiting, link)
		if (!kept->loaded)
			seq_printf(m, "%s\n", kept->text);
}

/* Whether @spec matches events, and all of them are disabled. */
static bool is_switched_off(struct trace_array *tr, const struct event_spec *spec)
{
	struct trace_event_file *file;
	bool any = false;

	for_each_event_file(file, tr) {
		if (!event_spec_matches(spec, file->call))
			continue;
		if (event_file_on(file))
			return false;
		any = true;
	}
	return any;
}

static bool would_enable(struct list_head *specs, const struct trace_event_call *call)
{
	struct kept_spec *kept;

	list_for_each_entry_reverse(kept, specs, link)
		if (event_spec_matches(&kept->spec, call))
			return kept->spec.on;
	return false;
}

static int add_exceptions(struct trace_array *tr, const char *module)
{
	const struct event_spec all = { "*", "*", .module = module };
	struct list_head *specs = &instance_events(tr)->waiting;
	struct trace_event_file *file;
	int err = 0;

	for_each_event_file(file, tr) {
		const struct trace_event_call *call = file->call;
		struct event_spec one = { event_system(call), trace_event_name(call), false, module };

		if (!err && !event_file_on(file) && event_spec_matches(&all, call) && would_enable(specs, call))
			err = append_spec(specs, &one, false, NULL);
	}
	return err;
}

/*
 * Call while @module still has its events. Its specs are changed so that the next load enables
 * no event that is disabled now. If that fails, they are dropped.
 */
void event_kept_unload(struct trace_array *tr, const char *module)
{
	struct list_head *specs = &instance_events(tr)->waiting;
	struct kept_spec *kept, *next;
	struct refusal why = {};
	bool was_loaded = false;
	int err;

	list_for_each_entry_safe(kept, next, specs, link) {
		if (!kept->loaded || !is_of(kept, module))
			continue;
		was_loaded = true;
		kept->loaded = false;
		if (!kept->spec.on || is_switched_off(tr, &kept->spec))
			drop_spec(kept);
		cond_resched();
	}
	err = was_loaded ? add_exceptions(tr, module) : 0;
	if (!err)
		return;
	drop_covered(specs, &(struct event_spec){ "*", "*", .module = module });
	refuse(&why, err, "no room to note the disabled events of '%s', so its next load enables none", module);
	trace_log_add(&tr->errors, "set_event", why.text, module, strlen(module), 0);
}
