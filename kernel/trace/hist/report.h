/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram as view.c has sampled it, and as sheet.c prints it. */
#ifndef _TRACE_HIST_REPORT_H
#define _TRACE_HIST_REPORT_H

#include "hist/internal.h"

struct row {
	struct hist_entry *entry;
	u64 sums[];			/* the hits, and then the values */
};

/* Its items are a head, the rows, and a foot. */
struct sheet {
	struct hist *hist;
	struct hist_table *table;
	void *rows;
	size_t nr_entries, nr_rows, row_size;	/* an entry without hits has no row */
	u64 totals[1 + MAX_HIST_VALUES], greatest[1 + MAX_HIST_VALUES];
	u64 dropped;
};

/* @words is room for MAX_HIST_FRAME of them. */
void sheet_print_head(struct seq_file *m, const struct sheet *sheet);
void sheet_print_row(struct seq_file *m, const struct sheet *sheet, const struct row *row,
		     u64 *words);
void sheet_print_foot(struct seq_file *m, const struct sheet *sheet, u64 *words);

#endif /* _TRACE_HIST_REPORT_H */
