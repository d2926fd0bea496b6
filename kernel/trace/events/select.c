// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing events by name. A word that names a module which is not loaded is kept
 * in its instance, and is acted on and forgotten when that module comes.
 */
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "core/deferred.h"
#include "events/internal.h"
#include "lib/modules.h"

#define MODULE_MARK		":mod:"
#define MAX_WAITING_SPECS	1024

struct waiting_spec {
	struct list_head link;
	struct event_spec word;
	char text[];
};

/* The events that a transaction switches on or off. */
struct event_selection {
	struct trace_change change;
	struct trace_array *tr;
	struct xarray files;		/* by type, and tagged with which way */
	struct list_head waiting;	/* what the instance's list is to become */
};

struct event_spec event_spec_parse(char *text)
{
	struct event_spec word = { .on = *text != '!' };
	char *mark = strstr(text, MODULE_MARK), *colon;

	word.name = text + !word.on;
	if (mark) {
		word.module = strreplace(mark + strlen(MODULE_MARK), '-', '_');
		*mark = '\0';
		if (!*word.name)
			word.system = word.name = "*";
	}
	colon = strchr(text, ':');
	if (colon) {
		*colon = '\0';
		word.system = *word.name ? word.name : "*";
		word.name = colon[1] ? colon + 1 : "*";
	}
	return word;
}

static bool names_match(const struct event_spec *word, const char *system, const char *name)
{
	if (word->system && !glob_match(word->system, system))
		return false;
	return glob_match(word->name, name) || (!word->system && glob_match(word->name, system));
}

static bool comes_from(const struct trace_event_call *call, const char *module)
{
	return call->module && !strcmp(module_name(call->module), module);
}

bool event_matches(const struct trace_event_call *call, const char *system, const char *name)
{
	return event_can_enable(call) && names_match(&(struct event_spec){ system, name },
						     event_system(call), trace_event_name(call));
}

static int spell(char *to, size_t size, const struct event_spec *word)
{
	return snprintf(to, size, "%s%s%s" MODULE_MARK "%s", word->system ?: "",
			word->system ? ":" : "", word->name, word->module);
}

/* @text is how the word is listed, and behind it is the copy that @word points into. */
static int add_waiting(struct list_head *words, const struct event_spec *word)
{
	size_t size = spell(NULL, 0, word) + 1;
	struct waiting_spec *new = kmalloc(struct_size(new, text, 2 * size), GFP_KERNEL);

	if (!new)
		return -ENOMEM;
	spell(new->text, size, word);
	new->word = event_spec_parse(memcpy(new->text + size, new->text, size));
	list_add_tail(&new->link, words);
	return 0;
}

static void drop_waiting(struct waiting_spec *waiting)
{
	list_del(&waiting->link);
	kfree(waiting);
}

void event_free_waiting(struct list_head *words)
{
	while (!list_empty(words))
		drop_waiting(list_first_entry(words, struct waiting_spec, link));
}

/* Drop the words that @word says as much as. Returns whether there were any. */
static bool drop_covered(struct list_head *words, const struct event_spec *word)
{
	struct waiting_spec *waiting, *next;
	bool any = false;

	list_for_each_entry_safe(waiting, next, words, link) {
		const struct event_spec *old = &waiting->word;

		if ((word->module && strcmp(word->module, old->module)) ||
		    !names_match(word, old->system ?: old->name, old->name))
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

/* The next file of @tr after @file, or the first: of those called @name, unless that is NULL. */
static struct trace_event_file *next_candidate(struct trace_array *tr,
					       struct trace_event_file *file, const char *name)
{
	struct trace_event_call *call = file ? file->call : NULL;
	struct list_head *files = &instance_events(tr)->files, *next = (file ? &file->link : files)->next;

	if (!name)
		return next == files ? NULL : list_entry(next, struct trace_event_file, link);
	while ((call = event_next_named(call, name)))
		for_each_file_of(file, call)
			if (file->tr == tr)
				return file;
	return NULL;
}

static int select_files(struct xarray *files, struct trace_array *tr, const struct event_spec *word)
{
	const char *exact = word->system && !strpbrk(word->name, "*?[\\") ? word->name : NULL;
	struct trace_event_file *file = NULL;
	int err = -ENOENT;

	while (err != -ENOMEM && (file = next_candidate(tr, file, exact))) {
		if (event_matches(file->call, word->system, word->name) &&
		    (!word->module || comes_from(file->call, word->module)))
			err = xa_err(xa_store(files, file->call->event.type,
					      xa_tag_pointer(file, word->on), GFP_KERNEL));
	}
	return err;
}

/* One that is still coming may not have brought its events yet. */
static bool is_loaded(const char *name)
{
	return module_state_of(name) == MODULE_STATE_LIVE;
}

static int wait_for_module(struct event_selection *choices, const struct event_spec *word,
			   struct refusal *why)
{
	const char *end = word->module;

	while (isalnum(*end) || *end == '_')
		end++;
	if (*end || end == word->module || end - word->module >= MODULE_NAME_LEN)
		return refuse_at(why, word->module, -EINVAL, "'%.100s' cannot be a module's name",
				 word->module);
	if (is_loaded(word->module))
		return refuse_at(why, word->name, -EINVAL, "the module '%s' has no event '%.100s'",
				 word->module, word->name);
	drop_covered(&choices->waiting, word);
	if (list_count_nodes(&choices->waiting) == MAX_WAITING_SPECS)
		return refuse(why, -ENOSPC, "no room for '%s': %d words wait for modules already",
			      word->module, MAX_WAITING_SPECS);
	return add_waiting(&choices->waiting, word);
}

static int explain_no_match(struct trace_array *tr, const struct event_spec *word,
			    struct refusal *why)
{
	bool system = !word->system;
	struct trace_event_file *file;

	if (word->module)
		return refuse_at(why, word->module, -EINVAL,
				 "no event of a module '%.100s' matches, and no word that waits for it",
				 word->module);
	for_each_event_file(file, tr)
		system = system || event_matches(file->call, word->system, "*");
	return refuse_at(why, system ? word->name : word->system, -EINVAL,
			 "no %s is called '%.100s'; see available_events",
			 system ? "event" : "system", system ? word->name : word->system);
}

/* On before off: that is what can fail, and the other order would make the host wait. */
static int switch_files(struct xarray *files, struct refusal *why)
{
	unsigned long type;
	void *choice;
	int err = 0;

	xa_for_each(files, type, choice) {
		struct trace_event_file *file = xa_untag_pointer(choice);

		if (event_file_on(file) == xa_pointer_tag(choice))
			xa_erase(files, type);
		else if (!err && xa_pointer_tag(choice))
			err = event_file_enable(file, true, why);
		cond_resched();
	}
	/* What is left has to change. After a failure, what was switched on goes off again. */
	xa_for_each(files, type, choice) {
		if (xa_pointer_tag(choice) == !!err)
			event_file_enable(xa_untag_pointer(choice), false, NULL);
		cond_resched();
	}
	return err;
}

struct switch_back {
	struct trace_deferred errand;
	size_t count;
	void *choices[];	/* tagged files, each held */
};

static int switch_back(struct trace_deferred *errand, int failure)
{
	struct switch_back *back = container_of(errand, struct switch_back, errand);

	if (failure)
		mutex_lock(&trace_mutex);
	for (size_t i = 0; i < back->count; i++) {
		struct trace_event_file *file = xa_untag_pointer(back->choices[i]);

		if (failure && !file->gone)
			event_file_enable(file, !xa_pointer_tag(back->choices[i]), NULL);
		event_file_put(file);
	}
	if (failure)
		mutex_unlock(&trace_mutex);
	return 0;
}

/*
 * A uprobe is set in an errand. If that fails, the @files that changed with it change back.
 * They have changed already, so like any errand this one waits for its memory.
 */
static void prepare_to_switch_back(struct xarray *files)
{
	struct switch_back *back;
	unsigned long type;
	size_t count = 0;
	void *choice;

	xa_for_each(files, type, choice)
		count++;
	back = kvzalloc(struct_size(back, choices, count), GFP_KERNEL | __GFP_NOFAIL);
	xa_for_each(files, type, choice) {
		refcount_inc(&((struct trace_event_file *)xa_untag_pointer(choice))->refs);
		back->choices[back->count++] = choice;
	}
	trace_defer_add(&back->errand, switch_back);
}

static int end_selection(struct list_head *changes, int err, struct refusal *why)
{
	struct event_selection *choices = trace_first_change(changes, struct event_selection);
	struct list_head *waiting = &instance_events(choices->tr)->waiting;

	err = err ?: switch_files(&choices->files, why);
	if (!err) {
		if (trace_defer_pending())
			prepare_to_switch_back(&choices->files);
		event_free_waiting(waiting);
		list_splice_init(&choices->waiting, waiting);
	}
	xa_destroy(&choices->files);
	event_free_waiting(&choices->waiting);
	kfree(choices);
	return err;
}

static int begin_selection(struct trace_txn *txn, struct trace_array *tr)
{
	struct event_selection *choices = kmalloc(sizeof(*choices), GFP_KERNEL);
	struct waiting_spec *waiting;
	int err = 0;

	if (!choices)
		return -ENOMEM;
	choices->tr = tr;
	xa_init(&choices->files);
	INIT_LIST_HEAD(&choices->waiting);
	trace_txn_add(txn, &choices->change, end_selection);
	list_for_each_entry(waiting, &instance_events(tr)->waiting, link)
		err = err ?: add_waiting(&choices->waiting, &waiting->word);
	return err;
}

int event_select(struct trace_txn *txn, struct trace_array *tr, struct event_spec word,
		 struct refusal *why)
{
	int err = list_empty(&txn->changes) ? begin_selection(txn, tr) : 0;
	struct event_selection *choices;

	if (err)
		return err;
	choices = trace_first_change(&txn->changes, struct event_selection);
	err = select_files(&choices->files, tr, &word);
	if (!word.on && drop_covered(&choices->waiting, &word) && err == -ENOENT)
		return 0;
	if (err != -ENOENT)
		return err;
	return word.on && word.module ? wait_for_module(choices, &word, why) :
					explain_no_match(tr, &word, why);
}

int event_spec_apply(struct trace_array *tr, struct event_spec word, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, event_select(&txn, tr, word, why), why);
}

/* The writer is long gone, so what goes wrong is told to the log alone. */
static void redeem(struct trace_array *tr, const struct waiting_spec *waiting)
{
	struct refusal why = {};
	struct xarray files;
	int err;

	xa_init(&files);
	err = select_files(&files, tr, &waiting->word) ?: switch_files(&files, &why);
	xa_destroy(&files);
	if (!err)
		return;
	if (!why.text[0])
		refuse(&why, err, "the module '%s' came, but %s", waiting->word.module,
		       err == -ENOENT ? "has no such event" : "memory was short");
	trace_log_add(&tr->errors, "set_event", why.text, waiting->text, strlen(waiting->text), 0);
}

static int module_came(struct notifier_block *block, unsigned long state, void *data)
{
	struct waiting_spec *waiting, *next;
	struct module *mod __maybe_unused = data;
	struct trace_array *tr;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	for_each_instance(tr) {
		list_for_each_entry_safe(waiting, next, &instance_events(tr)->waiting, link) {
			if (strcmp(waiting->word.module, module_name(mod)))
				continue;
			redeem(tr, waiting);
			drop_waiting(waiting);
		}
	}
	return NOTIFY_OK;
}

/* Only after the host's notifiers does a tracepoint of the module heed its static key. */
static struct notifier_block module_watch = { .notifier_call = module_came, .priority = -1 };

static int __init watch_for_modules(void)
{
	return register_module_notifier(&module_watch);
}
early_initcall(watch_for_modules);

/**
 * trace_array_set_clr_event - switch events of an instance on or off
 * @tr: the instance
 * @system: NULL for any
 * @event: NULL for all
 * @enable: which way
 *
 * Return: 0, or -EINVAL if no event matches.
 */
int trace_array_set_clr_event(struct trace_array *tr, const char *system, const char *event,
			      bool enable)
{
	struct event_spec word = { system ?: "*", event ?: "*", enable };
	int err;

	if (!tr)
		return -ENOENT;
	scoped_guard(mutex, &trace_mutex)
		err = event_spec_apply(tr, word, NULL);
	return trace_defer_finish(err);
}
EXPORT_SYMBOL_GPL(trace_array_set_clr_event);

int trace_set_clr_event(const char *system, const char *event, int set)
{
	return trace_array_set_clr_event(&trace_top_level, system, event, set);
}
EXPORT_SYMBOL_GPL(trace_set_clr_event);
