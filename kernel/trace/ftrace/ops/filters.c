// SPDX-License-Identifier: GPL-2.0
/* The filters of hooks. A change takes effect at once, or fails and changes nothing. */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/slab.h>

#include "ftrace/ops/internal.h"

struct ftrace_filters ftrace_global_filters;

struct ftrace_filters *ftrace_filters_new(void)
{
	return kzalloc(sizeof(struct ftrace_filters), GFP_KERNEL);
}

/* Give @ops a pair of its own if it has none. */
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

static void free_retired(struct free_head *free_head)
{
	kfree(container_of(free_head, struct ftrace_filters, free_head));
}

/* Retiring sends work to every CPU, isolated ones too, so it is done only for a reason. */
static void release(struct ftrace_filters *filters)
{
	if (filters->hooked)
		ftrace_defer_free(&filters->free_head, sizeof(*filters), free_retired);
	else
		kfree(filters);
}

static void clear_list(const struct ftrace_filters *filters, struct ftrace_filter *list)
{
	if (!filters->hooked && !ftrace_filter_blank(list))
		ftrace_filter_sites(list)->published = false;
	ftrace_filter_clear(list);
}

/* An owner that empties its filter and unregisters may free the ops without telling us. */
void ftrace_filters_put(struct ftrace_ops *ops)
{
	struct ftrace_filters *filters = ops->filters;

	if (!filters || !filters->private || ops->hook ||
	    !ftrace_filter_blank(&filters->filter) || !ftrace_filter_blank(&filters->except))
		return;
	ops->filters = NULL;
	release(filters);
}

/**
 * ftrace_filters_update - replace one list of a pair, and patch the difference
 * @filters: the pair
 * @live: its ->filter or its ->except
 * @draft: the new content; blank afterwards, whatever the result
 *
 * Return: 0, or an error on account of a hook that redirects or is a direct call.
 */
int ftrace_filters_update(struct ftrace_filters *filters, struct ftrace_filter *live,
			  struct ftrace_filter *draft)
{
	bool is_filter = live == &filters->filter;
	bool in_use = false;
	struct ftrace_callback *hook;
	int err = 0;

	list_for_each_entry(hook, &hooks, link) {
		if (hook->filters != filters)
			continue;
		in_use = true;
		if (is_filter && !err)
			err = ftrace_check_filter(hook, draft);
	}

	if (!err && in_use)
		arch_ftrace_publish();
	if (!err)
		ftrace_filter_commit(live, draft);
	if (!err && in_use) {
		ftrace_routes_update(ftrace_filter_sites(draft), ftrace_filter_sites(live), is_filter, NULL);
		ftrace_routes_finish();
	}
	clear_list(filters, draft);
	return err;
}

/* For a pair from ftrace_filters_new() that no registered ops uses. */
void ftrace_filters_free(struct ftrace_filters *filters)
{
	guard(mutex)(&ftrace_lock);
	clear_list(filters, &filters->filter);
	clear_list(filters, &filters->except);
	release(filters);
}

/* What a caller wants done to a list. */
struct change {
	bool except, reset, remove;
	const char *words;
	const unsigned long *ips;
	unsigned int ip_count;
};

static int edit(struct ftrace_filter *draft, const struct change *change)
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

static int change_filters(struct ftrace_filters *filters, const struct change *change)
{
	struct ftrace_filter *live = change->except ? &filters->except : &filters->filter;
	struct ftrace_filter draft = {};
	int err = 0;

	/* The host's kprobes have no answer to a removal that fails, but a warning. */
	if (change->remove && !change->reset)
		err = ftrace_filter_copy_prealloc(&draft, live, change->ip_count);
	else if (!change->reset)
		err = ftrace_filter_copy(&draft, live);
	err = err ?: edit(&draft, change) ?: ftrace_filters_update(filters, live, &draft);
	ftrace_filter_clear(&draft);
	return err;
}

static int change_ops(struct ftrace_ops *ops, const void *change)
{
	int err = ftrace_filters_get(ops) ?: change_filters(ops->filters, change);

	ftrace_filters_put(ops);
	return err;
}

static int change_by_name(struct ftrace_ops *ops, const unsigned char *buf, int len, bool except,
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
	return ftrace_ops_change(ops, change_ops, &(struct change){ except, reset, .words = words });
}

/**
 * ftrace_set_filter - choose by name the functions that an ops hooks
 * @ops: the ops, registered or not
 * @buf: names or globs as set_ftrace_filter takes them, or NULL
 * @len: the length of @buf
 * @reset: start from a blank list
 *
 * Return: 0, -EINVAL if a word matches nothing, or as ftrace_set_filter_ips().
 */
int ftrace_set_filter(struct ftrace_ops *ops, unsigned char *buf, int len, int reset)
{
	return change_by_name(ops, buf, len, false, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter);

/* The same, for the functions that an ops never hooks. */
int ftrace_set_notrace(struct ftrace_ops *ops, unsigned char *buf, int len, int reset)
{
	return change_by_name(ops, buf, len, true, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_notrace);

/**
 * ftrace_set_filter_ips - choose by address the functions that an ops hooks
 * @ops: the ops, registered or not
 * @ips: functions or their call sites
 * @cnt: how many
 * @remove: take them off the list instead
 * @reset: start from a blank list
 *
 * Return: 0; -EINVAL for an address without a site; -ENOENT on removing one
 * that is not listed; -EBUSY if two ops would redirect one function; -ENOMEM,
 * but not on removing from a list that was made of addresses.
 */
int ftrace_set_filter_ips(struct ftrace_ops *ops, unsigned long *ips, unsigned int cnt,
			  int remove, int reset)
{
	struct change change = { .reset = reset, .remove = remove, .ips = ips };

	change.ip_count = ips ? cnt : 0;
	return ftrace_ops_change(ops, change_ops, &change);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter_ips);

int ftrace_set_filter_ip(struct ftrace_ops *ops, unsigned long ip, int remove, int reset)
{
	return ftrace_set_filter_ips(ops, &ip, 1, remove, reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_filter_ip);

/**
 * ftrace_free_filter - forget the filters of an ops, before it is freed
 * @ops: not registered
 */
void ftrace_free_filter(struct ftrace_ops *ops)
{
	guard(mutex)(&ftrace_lock);

	if (!ops->filters || WARN_ON_ONCE(ops->hook))
		return;
	if (ops->filters->private) {
		ftrace_filter_clear(&ops->filters->filter);
		ftrace_filter_clear(&ops->filters->except);
		ftrace_filters_put(ops);
	}
	ops->filters = NULL;
}
EXPORT_SYMBOL_GPL(ftrace_free_filter);

/* Have @ops follow the top instance's lists, unless it has lists already. */
void ftrace_ops_set_global_filter(struct ftrace_ops *ops)
{
	guard(mutex)(&ftrace_lock);

	if (!ops->filters)
		ops->filters = &ftrace_global_filters;
}
EXPORT_SYMBOL_GPL(ftrace_ops_set_global_filter);

void ftrace_set_global_filter(unsigned char *buf, int len, int reset)
{
	change_by_name(&(struct ftrace_ops){ .filters = &ftrace_global_filters }, buf, len, false,
		       reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_global_filter);

void ftrace_set_global_notrace(unsigned char *buf, int len, int reset)
{
	change_by_name(&(struct ftrace_ops){ .filters = &ftrace_global_filters }, buf, len, true,
		       reset);
}
EXPORT_SYMBOL_GPL(ftrace_set_global_notrace);
