// SPDX-License-Identifier: GPL-2.0
/*
 * A view copies the counts of each histogram of an event once and sorts them, so that its
 * totals agree with its rows however long the reader takes. It holds a reference to each
 * table, for the keys and cells, and holds no lock while sorting or printing.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "hist/report.h"
#include "lib/memory.h"
#include "ring_buffer/budget.h"

struct hist_view {
	u64 *words;			/* MAX_HIST_FRAME of them, to read a cell into */
	size_t charge;			/* bytes charged to the readers' budget */
	unsigned int nr_reports;
	struct hist_report reports[];
};

/* A table can be larger than the whole budget, so one large view at a time is not charged. */
static struct hist_view *large_view;

#define for_each_report(report, view) \
	for (report = (view)->reports; report < (view)->reports + (view)->nr_reports; report++)

static int compare_numbers(u64 a, u64 b, bool is_signed)
{
	return a == b ? 0 : (is_signed ? (s64)a < (s64)b : a < b) ? -1 : 1;
}

static int compare_keys(const struct hist *hist, const struct hist_row *a, const struct hist_row *b,
			unsigned int index)
{
	const u64 *key_a = hist_key_part(hist, a->entry->words, index);
	const u64 *key_b = hist_key_part(hist, b->entry->words, index);
	const struct hist_type *type = &hist->keys[index].step->type;

	if (type->kind == HIST_STRING)
		return strcmp((const char *)key_a, (const char *)key_b);
	if (type->kind == HIST_STACK)
		return memcmp(key_a, key_b, value_words(HIST_STACK, key_a) * sizeof(u64));
	return compare_numbers(*key_a, *key_b, type->is_signed);
}

/* Rows that are equal by the user's sort= are ordered by their keys. */
static int compare_rows(const void *first, const void *second, const void *context)
{
	const struct hist_row *a = first, *b = second;
	const struct hist *hist = context;
	int cmp = 0;

	cond_resched();
	for (const struct hist_sort *sort = hist->sorts; sort < hist->sorts + hist->nr_sorts; sort++) {
		cmp = sort->by_key ? compare_keys(hist, a, b, sort->index) :
				     compare_numbers(a->sums[sort->index], b->sums[sort->index], false);
		if (cmp)
			return sort->descending ? -cmp : cmp;
	}
	for (unsigned int i = 0; i < hist->nr_keys && !cmp; i++)
		cmp = compare_keys(hist, a, b, i);
	return cmp;
}

static bool charge_view(struct hist_view *view)
{
	size_t bytes = MAX_HIST_FRAME * sizeof(u64);
	const struct hist_report *report;

	for_each_report(report, view)
		bytes += report->nr_entries * report->row_size;
	if (bytes <= rb_budget_limit() / 2 && rb_budget_raise(&view->charge, bytes))
		return true;
	return (bytes > RB_LOAN_BYTES && !cmpxchg(&large_view, NULL, view)) ||
	       rb_budget_raise(&view->charge, bytes);
}

static int fill_report(struct hist_report *report)
{
	unsigned int entries = report->nr_entries;
	const struct hist *hist = report->hist;

	if (!enough_memory((size_t)entries * report->row_size >> PAGE_SHIFT))
		return -ENOMEM;
	report->rows = kvmalloc_array(entries, report->row_size, GFP_KERNEL_ACCOUNT);
	if (!report->rows)
		return -ENOMEM;

	for (unsigned int index = 0; index < entries; index++) {
		struct hist_row *row = report->rows + report->nr_rows * report->row_size;

		row->entry = hist_table_entry(report->table, index);
		row->sums[0] = hist_entry_hits(row->entry);
		if (!row->sums[0])
			continue;
		for (unsigned int i = 0; i <= hist->nr_values; i++) {
			if (i)
				row->sums[i] = atomic64_read(hist_counter(row->entry, hist->sums + i - 1));
			report->totals[i] += row->sums[i];
			report->maximum[i] = max(report->maximum[i], row->sums[i]);
		}
		report->nr_rows++;
	}
	report->dropped = atomic64_read(&report->table->dropped);
	sort_r(report->rows, report->nr_rows, report->row_size, compare_rows, NULL, hist);
	return 0;
}

static struct hist_view *alloc_view(struct trace_event_file *file)
{
	unsigned int count = 0;
	struct hist_view *view;
	struct hist *hist;

	guard(mutex)(&trace_mutex);
	if (file->gone)
		return ERR_PTR(-ENODEV);
	for_each_hist_of(hist, file)
		count++;
	view = kvzalloc(struct_size(view, reports, count), GFP_KERNEL);
	if (!view)
		return ERR_PTR(-ENOMEM);
	for_each_hist_of(hist, file) {
		struct hist_report *report = &view->reports[view->nr_reports++];

		report->hist = hist;
		report->table = hist_table(hist);
		report->nr_entries = hist_table_count(report->table);
		report->row_size = struct_size_t(struct hist_row, sums, 1 + hist->nr_values);
		report->hist->users++;
		report->table->users++;
	}
	return view;
}

struct hist_view *hist_view_create(struct trace_event_file *file)
{
	struct hist_view *view = alloc_view(file);
	struct hist_report *report;
	int err;

	if (IS_ERR(view))
		return view;
	err = charge_view(view) ? 0 : -EDQUOT;
	if (!err) {
		view->words = kvmalloc_array(MAX_HIST_FRAME, sizeof(u64), GFP_KERNEL);
		err = view->words ? 0 : -ENOMEM;
	}
	for_each_report(report, view)
		err = err ?: fill_report(report);
	if (!err)
		return view;
	hist_view_free(view);
	return ERR_PTR(err);
}

void hist_view_free(struct hist_view *view)
{
	struct hist_report *report;

	if (IS_ERR_OR_NULL(view))
		return;
	guard(mutex)(&trace_mutex);
	for_each_report(report, view) {
		kvfree(report->rows);
		hist_table_put(report->table);
		hist_put(report->hist);
	}
	kvfree(view->words);
	rb_budget_refund(view->charge);
	cmpxchg(&large_view, view, NULL);
	kvfree(view);
}

u64 hist_view_hits(const struct hist_view *view)
{
	const struct hist_report *report;
	u64 hits = 0;

	for_each_report(report, view)
		hits += report->totals[0];
	return hits;
}

size_t hist_view_items(const struct hist_view *view)
{
	const struct hist_report *report;
	size_t items = 0;

	for_each_report(report, view)
		items += report->nr_rows + 2;
	return items;
}

void hist_view_show(struct seq_file *m, const struct hist_view *view, size_t item)
{
	const struct hist_report *report = view->reports;

	for (; item >= report->nr_rows + 2; report++)
		item -= report->nr_rows + 2;

	if (!item && report > view->reports)
		seq_puts(m, "\n\n");
	if (!item)
		hist_print_header(m, report);
	else if (item <= report->nr_rows)
		hist_print_row(m, report, report->rows + (item - 1) * report->row_size, view->words);
	else
		hist_print_totals(m, report, view->words);
}

u64 hist_hits(struct trace_event_file *file, bool watch)
{
	struct hist *hist;
	u64 hits = 0;

	for_each_hist_of(hist, file) {
		const struct hist_table *table = hist_table(hist);

		if (watch)	/* Pairs with count_hit(): this sees the hit, or it sees @polled. */
			smp_store_mb(hist->store->polled, true);
		for (unsigned int i = 0; i < hist_table_count(table); i++)
			hits += hist_entry_hits(hist_table_entry(table, i));
	}
	return hits;
}
