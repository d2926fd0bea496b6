// SPDX-License-Identifier: GPL-2.0
/*
 * A view samples the counts of each histogram of an event once and sorts them,
 * so its totals agree with its rows however long the reader takes. It keeps the
 * tables for their keys and cells, and holds no lock while sorting or printing.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "hist/report.h"
#include "lib/memory.h"
#include "ring_buffer/budget.h"

struct hist_view {
	u64 *words;			/* MAX_HIST_FRAME of them, to read a cell into */
	size_t charge;			/* to the readers' budget */
	unsigned int nr_reports;
	struct hist_report sheets[];
};

/* A table can outgrow the whole budget, so one large view at a time stands outside it. */
static struct hist_view *large_view;

#define for_each_report(sheet, view) \
	for (sheet = (view)->sheets; sheet < (view)->sheets + (view)->nr_reports; sheet++)

static int order_of(u64 a, u64 b, bool is_signed)
{
	return a == b ? 0 : (is_signed ? (s64)a < (s64)b : a < b) ? -1 : 1;
}

static int compare_keys(const struct hist *hist, const struct row *a, const struct row *b,
			unsigned int index)
{
	const u64 *ours = hist_key_part(hist, a->entry->words, index);
	const u64 *theirs = hist_key_part(hist, b->entry->words, index);
	const struct hist_type *type = &hist->keys[index].step->type;

	if (type->shape == HIST_STRING)
		return strcmp((const char *)ours, (const char *)theirs);
	if (type->shape == HIST_STACK)
		return memcmp(ours, theirs, value_words(HIST_STACK, ours) * sizeof(u64));
	return order_of(*ours, *theirs, type->is_signed);
}

/* Rows that the user's sort leaves tied go by their keys. */
static int compare_rows(const void *first, const void *second, const void *context)
{
	const struct row *a = first, *b = second;
	const struct hist *hist = context;
	int order = 0;

	cond_resched();
	for (const struct hist_sort *sort = hist->sorts; sort < hist->sorts + hist->nr_sorts; sort++) {
		order = sort->by_key ? compare_keys(hist, a, b, sort->index) :
				       order_of(a->sums[sort->index], b->sums[sort->index], false);
		if (order)
			return sort->descending ? -order : order;
	}
	for (unsigned int i = 0; i < hist->nr_keys && !order; i++)
		order = compare_keys(hist, a, b, i);
	return order;
}

static bool charge_view(struct hist_view *view)
{
	size_t bytes = MAX_HIST_FRAME * sizeof(u64);
	const struct hist_report *sheet;

	for_each_report(sheet, view)
		bytes += sheet->nr_entries * sheet->row_size;
	if (bytes <= rb_budget_limit() / 2 && rb_budget_raise(&view->charge, bytes))
		return true;
	return (bytes > RB_LOAN_BYTES && !cmpxchg(&large_view, NULL, view)) ||
	       rb_budget_raise(&view->charge, bytes);
}

static int fill_report(struct hist_report *sheet)
{
	unsigned int entries = sheet->nr_entries;
	const struct hist *hist = sheet->hist;

	if (!enough_memory((size_t)entries * sheet->row_size >> PAGE_SHIFT))
		return -ENOMEM;
	sheet->rows = kvmalloc_array(entries, sheet->row_size, GFP_KERNEL_ACCOUNT);
	if (!sheet->rows)
		return -ENOMEM;

	for (unsigned int index = 0; index < entries; index++) {
		struct row *row = sheet->rows + sheet->nr_rows * sheet->row_size;

		row->entry = hist_table_entry(sheet->table, index);
		row->sums[0] = hist_entry_hits(row->entry);
		if (!row->sums[0])
			continue;
		for (unsigned int i = 0; i <= hist->nr_values; i++) {
			if (i)
				row->sums[i] = atomic64_read(hist_counter(row->entry, hist->sums + i - 1));
			sheet->totals[i] += row->sums[i];
			sheet->greatest[i] = max(sheet->greatest[i], row->sums[i]);
		}
		sheet->nr_rows++;
	}
	sheet->dropped = atomic64_read(&sheet->table->dropped);
	sort_r(sheet->rows, sheet->nr_rows, sheet->row_size, compare_rows, NULL, hist);
	return 0;
}

static struct hist_view *hold_hists(struct trace_event_file *file)
{
	unsigned int count = 0;
	struct hist_view *view;
	struct hist *hist;

	guard(mutex)(&trace_mutex);
	if (file->gone)
		return ERR_PTR(-ENODEV);
	for_each_hist_of(hist, file)
		count++;
	view = kvzalloc(struct_size(view, sheets, count), GFP_KERNEL);
	if (!view)
		return ERR_PTR(-ENOMEM);
	for_each_hist_of(hist, file) {
		struct hist_report *sheet = &view->sheets[view->nr_reports++];

		sheet->hist = hist;
		sheet->table = hist_table(hist);
		sheet->nr_entries = hist_table_count(sheet->table);
		sheet->row_size = struct_size_t(struct row, sums, 1 + hist->nr_values);
		sheet->hist->users++;
		sheet->table->users++;
	}
	return view;
}

struct hist_view *hist_view_create(struct trace_event_file *file)
{
	struct hist_view *view = hold_hists(file);
	struct hist_report *sheet;
	int err;

	if (IS_ERR(view))
		return view;
	err = charge_view(view) ? 0 : -EDQUOT;
	if (!err) {
		view->words = kvmalloc_array(MAX_HIST_FRAME, sizeof(u64), GFP_KERNEL);
		err = view->words ? 0 : -ENOMEM;
	}
	for_each_report(sheet, view)
		err = err ?: fill_report(sheet);
	if (!err)
		return view;
	hist_view_free(view);
	return ERR_PTR(err);
}

void hist_view_free(struct hist_view *view)
{
	struct hist_report *sheet;

	if (IS_ERR_OR_NULL(view))
		return;
	guard(mutex)(&trace_mutex);
	for_each_report(sheet, view) {
		kvfree(sheet->rows);
		hist_table_put(sheet->table);
		hist_put(sheet->hist);
	}
	kvfree(view->words);
	rb_budget_refund(view->charge);
	cmpxchg(&large_view, view, NULL);
	kvfree(view);
}

u64 hist_view_hits(const struct hist_view *view)
{
	const struct hist_report *sheet;
	u64 hits = 0;

	for_each_report(sheet, view)
		hits += sheet->totals[0];
	return hits;
}

size_t hist_view_items(const struct hist_view *view)
{
	const struct hist_report *sheet;
	size_t items = 0;

	for_each_report(sheet, view)
		items += sheet->nr_rows + 2;
	return items;
}

void hist_view_show(struct seq_file *m, const struct hist_view *view, size_t item)
{
	const struct hist_report *sheet = view->sheets;

	for (; item >= sheet->nr_rows + 2; sheet++)
		item -= sheet->nr_rows + 2;

	if (!item && sheet > view->sheets)
		seq_puts(m, "\n\n");
	if (!item)
		hist_print_header(m, sheet);
	else if (item <= sheet->nr_rows)
		hist_print_row(m, sheet, sheet->rows + (item - 1) * sheet->row_size, view->words);
	else
		hist_print_totals(m, sheet, view->words);
}

u64 hist_hits(struct trace_event_file *file, bool watch)
{
	struct hist *hist;
	u64 hits = 0;

	for_each_hist_of(hist, file) {
		const struct hist_table *table = hist_table(hist);

		if (watch)	/* Pairs with the barrier in count_hit(). */
			smp_store_mb(hist->store->watched, true);
		for (unsigned int i = 0; i < hist_table_count(table); i++)
			hits += hist_entry_hits(hist_table_entry(table, i));
	}
	return hits;
}
