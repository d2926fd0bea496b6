// SPDX-License-Identifier: GPL-2.0
/* Tables of the functions that took the most time, summed over all stacks and tasks. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "flame.h"

/**
 * struct row - a function
 * @name: the key
 * @own: its time without callees and waits
 * @total: its time with callees but without waits; recursion counts once
 * @calls: how many
 * @asleep: the time of the waits that are put down to it
 * @runnable: likewise
 * @open: how many of its frames the walk is in
 */
struct row {
	const char	*name;
	u64		own, total, calls;
	u64		asleep, runnable;
	int		open;
};

static void *by_name;
static struct row **rows;
static size_t nr_rows;

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

static struct row *row_of(const char *name)
{
	struct row **found = tfind(&(struct row){ .name = name }, &by_name, compare_names), *row;

	if (found)
		return *found;
	row = need(calloc(1, sizeof(*row)));
	row->name = name;
	need(tsearch(row, &by_name, compare_names));
	rows = need(reallocarray(rows, nr_rows + 1, sizeof(*rows)));
	rows[nr_rows++] = row;
	return row;
}

/* Every wait is in one of these, so they do not tell waits apart. */
static bool is_scheduler(const char *name)
{
	static const char *const prefixes[] = {
		"schedule", "io_schedule", "preempt_schedule", "cond_resched",
	};

	name += strspn(name, "_");
	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
			return true;
	}
	return false;
}

/*
 * Add up the callees of @node. Their waits are put down to @waiter, which is the innermost
 * function that is not the scheduler's, or else the outermost one.
 *
 * Return: the time of all waits above @node.
 */
static u64 add_callees(const struct node *node, struct row *waiter)
{
	u64 all_waits = 0;

	for (node = node->children; node; node = node->next) {
		struct row *row = row_of(node->name);
		u64 waits = node->time;

		if (node->name == asleep_name) {
			(waiter ?: row)->asleep += waits;
		} else if (node->name == runnable_name) {
			(waiter ?: row)->runnable += waits;
		} else {
			row->open++;
			waits = add_callees(node, waiter && is_scheduler(node->name) ? waiter : row);
			row->own += node_own_time(node);
			row->calls += node->calls;
			if (!--row->open)
				row->total += node->time - waits;
		}
		all_waits += waits;
	}
	return all_waits;
}

static int descending(u64 a, u64 b)
{
	return (a < b) - (a > b);
}

static int compare_work(const void *first, const void *second)
{
	const struct row *a = *(struct row **)first, *b = *(struct row **)second;

	return descending(a->own, b->own) ?: descending(a->calls, b->calls) ?: compare_names(a, b);
}

static int compare_waits(const void *first, const void *second)
{
	const struct row *a = *(struct row **)first, *b = *(struct row **)second;

	return descending(a->asleep + a->runnable, b->asleep + b->runnable) ?: compare_names(a, b);
}

static void print_time(u64 time)
{
	fprintf(output(), "%10llu.%03llu ", time / NSEC_PER_USEC, time % NSEC_PER_USEC);
}

static void print_share(u64 time, u64 whole)
{
	fprintf(output(), "%6.2f ", time * 100.0 / (whole ?: 1));
}

static void print_omitted(size_t count)
{
	if (count > (size_t)picture.rows)
		fprintf(output(), "# and %zu more\n", count - picture.rows);
}

static void print_work(u64 whole)
{
	size_t count = 0;

	qsort(rows, nr_rows, sizeof(*rows), compare_work);
	while (count < nr_rows && (rows[count]->own || rows[count]->calls))
		count++;
	if (!count)
		return;
	fprintf(output(), "#\n#%13s %6s %14s %6s %10s  FUNCTION\n", "OWN us", "%", "TOTAL us", "%",
		"CALLS");
	for (size_t i = 0; i < MIN(count, (size_t)picture.rows); i++) {
		print_time(rows[i]->own);
		print_share(rows[i]->own, whole);
		print_time(rows[i]->total);
		print_share(rows[i]->total, whole);
		fprintf(output(), "%10llu  %s\n", rows[i]->calls, rows[i]->name);
	}
	print_omitted(count);
}

static void print_waits(u64 whole)
{
	size_t count = 0;

	qsort(rows, nr_rows, sizeof(*rows), compare_waits);
	while (count < nr_rows && (rows[count]->asleep || rows[count]->runnable))
		count++;
	fprintf(output(), "#\n#%13s %14s %6s  OFF THE CPU IN\n", "ASLEEP us", "RUNNABLE us", "%");
	for (size_t i = 0; i < MIN(count, (size_t)picture.rows); i++) {
		print_time(rows[i]->asleep);
		print_time(rows[i]->runnable);
		print_share(rows[i]->asleep + rows[i]->runnable, whole);
		fprintf(output(), " %s\n", rows[i]->name);
	}
	print_omitted(count);
}

static void print_line(char *text)
{
	if (text)
		fprintf(output(), "# %s\n", text);
	free(text);
}

static void table_finish(const struct node *root)
{
	u64 waits = 0;

	for (const struct node *task = root->children; task; task = task->next)
		waits += add_callees(task, NULL);
	fprintf(output(), "# %s\n", picture.title);
	print_line(describe_whole(root));
	print_line(describe_waits(root));
	print_line(describe_flaws());
	print_work(root->time - waits);
	if (waits)
		print_waits(waits);
}

const struct format table_format = {
	.name	= "table",
	.finish	= table_finish,
};
