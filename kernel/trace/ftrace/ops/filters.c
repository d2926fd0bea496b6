// SPDX-License-Identifier: GPL-2.0
/* The filters of an ftrace_ops. A change takes effect at once, or fails and changes nothing. */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/slab.h>

#include "ftrace/ops/internal.h"

struct ftrace_filters ftrace_global_filters;

struct ftrace_filters *ftrace_filters_new(void)
{
	return kzalloc(sizeof(struct ftrace_filters), GFP_KERNEL);
}

/* Allocate private filters for @ops if it has none. */
int ftrace_filters_get(struct ftrace_ops *ops)
{
	if (ops->filters)
		return 0;
	ops->filters = ftrace_filters_new();
	if (!ops->filters)
		return -ENOMEM;
	ops->filters->private = true;
	return 0;
}

static void free_filters(struct free_head *free_head)
{
	kfree(container_of(free_head, struct ftrace_filters, free_head));
}

/* Deferred freeing sends work to every CPU, isolated ones included, so avoid it if possible. */
static void release_filters(struct ftrace_filters *filters)
{
	if (filters->was_used)
		ftrace_defer_free(&filters->free_head, sizeof(*filters), free_filters);
	else
		kfree(filters);
}

static void clear_list(const struct ftrace_filters *filters, struct ftrace_filter *list)
{
	if (!filters->was_used && !ftrace_filter_blank(list))
		ftrace_filter_sites(list)->published = false;
	ftrace_filter_clear(list);
}

/*
 * Free the private filters of @ops if they are blank and it is not registered. An owner
 * that empties its filter and unregisters may free the ops without calling
 * ftrace_free_filter().
 */
void ftrace_filters_put(struct ftrace_ops *ops)
{
	struct ftrace_filters *filters = ops->filters;

	if (!filters || !filters->private || ops->cb ||
	    !ftrace_filter_blank(&filters->filter) || !ftrace_filter_blank(&filters->except))
		return;
	ops->filters = NULL;
	release_filters(filters);
}

/**
 * ftrace_filters_update - replace the filter or notrace list, and patch the affected
 * sites
 * @filters: the pair of lists
 * @live: the list to replace: ->filter or ->except of @filters
 * @draft: the new content; blank afterwards, whatever the result
 *
 * Return: 0, or an error if an IPMODIFY ops or a direct call cannot use the new filter.
 */
int ftrace_filters_update(struct ftrace_filters *filters, struct ftrace_filter *live,
			  struct ftrace_filter *draft)
{
	bool is_filter = live == &filters->filter;
	bool in_use = false;
	struct ftrace_callback *cb;
	int err = 0;

	lockdep_assert_held(&ftrace_lock);
	list_for_each_entry(cb, &ftrace_ops_list, link) {
		if (cb->filters != filters)
			continue;
		in_use = true;
		if (is_filter && !err)
			err = ftrace_check_filter(cb, draft);
	}

	if (!err && in_use)
		arch_ftrace_publish();
	if (!err)
		ftrace_filter_commit(live, draft);
	if (!err && in_use) {
		ftrace_routes_update(ftrace_filter_sites(draft), ftrace_filter_sites(live),
				     is_filter, NULL);
		ftrace_routes_finish();
	}
	clear_list(filters, draft);
	return err;
}

/* Free a pair from ftrace_filters_new(). No registered ops may be using it. */
void ftrace_filters_free(struct ftrace_filters *filters)
{
	guard(mutex)(&ftrace_lock);
	clear_list(filters, &filters->filter);
	clear_list(filters, &filters->except);
	release_filters(filters);
}

/* A requested change to a filter or notrace list. */
struct list_edit {
	bool except, reset, remove;
	const char *words;
	const unsigned long *ips;
	unsigned int ip_count;
};

static int edit_draft(struct ftrace_filter *draft, const struct list_edit *change)
{
	char *words __free(kfree) = kstrdup(change->words, GFP_KERNEL);
	int err = change->words && !words ? -ENOMEM : 0;
	char *word, *rest = words;

	while (!err && (word = strsep(&rest, " \t\r\n")))
		if (*word)
			err = ftrace_filter_edit(draft, word, NULL);
	for (unsigned int i = 0; !err && i < change->ip_count; i++)
		err = ftrace_filter_edit_ip(draft, change->ips[i], !change->remove);
	return err;
}

static int change_filters(struct ftrace_filters *filters, const struct list_edit *change)
{
	struct ftrace_filter *live = change->except ? &filters->except : &filters->filter;
	struct ftrace_filter draft = {};
	int err = 0;

	/* kprobes can only warn if a removal fails, so a removal must not run out of memory. */
	if (change->remove && !change->reset)
		err = ftrace_filter_copy_prealloc(&draft, live, change->ip_count);
	else if (!change->reset)
		err = ftrace_filter_copy(&draft, live);
	err = err ?: edit_draft(&draft, change) ?: ftrace_filters_update(filters, live, &draft);
	ftrace_filter_clear(&draft);
	return err;
}

static int change_ops(struct ftrace_ops *ops, const void *change)
{
	int err = ftrace_filters_get(ops) ?: change_filters(ops->filters, change);

	ftrace_filters_put(ops);
	return err;
}

/* As ftrace_set_filter_ips(), under ftrace_lock, and not for an IPMODIFY ops. */
int ftrace_filter_edit_ips(struct ftrace_ops *ops, const unsigned long *ips, unsigned int count,
			   bool remove, bool reset)
{
	return change_ops(ops, &(struct list_edit){ false, reset, remove, .ips = ips, .ip_count = count });
}

static int edit_by_name(struct ftrace_ops *ops, const unsigned char *buf, int len, bool except,
			bool reset)
{
	char *words __free(kfree) = NULL;

	if (len < 0)
		return -EINVAL;
	if (buf) {
		words = kstrndup(buf, len, GFP_KERNEL);
		if (!words)
			return -ENOMEM;
	}
	return ftrace_ops_change(ops, change_ops, &(struct list_edit){ except, reset, .words = words });
}

/**
 * ftrace_set_filter - select by name the functions that an ops traces
 * @ops: the ops, registered or not
 * @buf: names or globs in the syntax of set_ftrace_filter, or NULL
 * @len: the length of @buf
 * @reset: start from a blank filter
 *
 * Context: Process context. May sleep.
 *
 * Return: 0, -EINVAL if a word matches nothing, or as ftrace_set_filter_ips().
 */
int ftrace_set_filter(struct ftrace_ops *ops, unsigned char *buf, int len, int reset)
{
	return edit_by_name(ops, buf, len, false, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter);

/**
 * ftrace_set_notrace - select by name the functions that an ops never traces
 * @ops: the ops, registered or not
 * @buf: names or globs in the syntax of set_ftrace_notrace, or NULL
 * @len: the length of @buf
 * @reset: start from a blank notrace list
 *
 * Context: Process context. May sleep.
 *
 * Return: 0, -EINVAL if a word matches nothing, or -ENOMEM.
 */
int ftrace_set_notrace(struct ftrace_ops *ops, unsigned char *buf, int len, int reset)
{
	return edit_by_name(ops, buf, len, true, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_notrace);

/**
 * ftrace_set_filter_ips - select by address the functions that an ops traces
 * @ops: the ops, registered or not
 * @ips: the addresses of functions or of their call sites
 * @cnt: the number of addresses
 * @remove: remove the functions from the filter instead of adding them
 * @reset: start from a blank filter
 *
 * Context: Process context. May sleep.
 *
 * Return: 0; -EINVAL for an address without a call site; -ENOENT on removing a function
 * that is not in the filter; -EBUSY if two ops would redirect one function; or -ENOMEM,
 * except on removing from a filter that was built from addresses.
 */
int ftrace_set_filter_ips(struct ftrace_ops *ops, unsigned long *ips, unsigned int cnt,
			  int remove, int reset)
{
	struct list_edit change = { .reset = reset, .remove = remove, .ips = ips };

	change.ip_count = ips ? cnt : 0;
	return ftrace_ops_change(ops, change_ops, &change);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter_ips);

/**
 * ftrace_set_filter_ip - add one function to the filter of an ops, or remove it
 * @ops: the ops, registered or not
 * @ip: the address of the function or of its call site
 * @remove: remove the function instead of adding it
 * @reset: start from a blank filter
 *
 * Context: Process context. May sleep.
 *
 * Return: as ftrace_set_filter_ips().
 */
int ftrace_set_filter_ip(struct ftrace_ops *ops, unsigned long ip, int remove, int reset)
{
	return ftrace_set_filter_ips(ops, &ip, 1, remove, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter_ip);

/**
 * ftrace_free_filter - release the filters of an ops, before the ops is freed
 * @ops: an ops that is not registered
 *
 * Context: Process context. May sleep.
 */
void ftrace_free_filter(struct ftrace_ops *ops)
{
	guard(mutex)(&ftrace_lock);

	if (!ops->filters || WARN_ON_ONCE(ops->cb))
		return;
	if (ops->filters->private) {
		ftrace_filter_clear(&ops->filters->filter);
		ftrace_filter_clear(&ops->filters->except);
		ftrace_filters_put(ops);
	}
	ops->filters = NULL;
}
EXPORT_SYMBOL_GPL(ftrace_free_filter);

/**
 * ftrace_ops_set_global_filter - make an ops use the filters of the top-level instance
 * @ops: the ops; nothing changes if it already has filters
 *
 * The ops then follows the top-level set_ftrace_filter and set_ftrace_notrace.
 *
 * Context: Process context. May sleep.
 */
void ftrace_ops_set_global_filter(struct ftrace_ops *ops)
{
	guard(mutex)(&ftrace_lock);

	if (!ops->filters)
		ops->filters = &ftrace_global_filters;
}
EXPORT_SYMBOL_GPL(ftrace_ops_set_global_filter);

/**
 * ftrace_set_global_filter - change set_ftrace_filter of the top-level instance
 * @buf: names or globs in the syntax of that file, or NULL
 * @len: the length of @buf
 * @reset: start from a blank filter
 *
 * An error leaves the filter unchanged, and is not reported.
 *
 * Context: Process context. May sleep.
 */
void ftrace_set_global_filter(unsigned char *buf, int len, int reset)
{
	edit_by_name(&(struct ftrace_ops){ .filters = &ftrace_global_filters }, buf, len, false, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_global_filter);

/**
 * ftrace_set_global_notrace - change set_ftrace_notrace of the top-level instance
 * @buf: names or globs in the syntax of that file, or NULL
 * @len: the length of @buf
 * @reset: start from a blank notrace list
 *
 * An error leaves the list unchanged, and is not reported.
 *
 * Context: Process context. May sleep.
 */
void ftrace_set_global_notrace(unsigned char *buf, int len, int reset)
{
	edit_by_name(&(struct ftrace_ops){ .filters = &ftrace_global_filters }, buf, len, true, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_global_notrace);
