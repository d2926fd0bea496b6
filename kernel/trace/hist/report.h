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
struct hist_report {
	struct hist *hist;
	struct hist_table *table;
	void *rows;
	size_t nr_entries, nr_rows, row_size;	/* an entry without hits has no row */
	u64 totals[1 + MAX_HIST_VALUES], greatest[1 + MAX_HIST_VALUES];
	u64 dropped;
};

/* @words is room for MAX_HIST_FRAME of them. */
void hist_print_header(struct seq_file *m, const struct hist_report *sheet);
void hist_print_row(struct seq_file *m, const struct hist_report *sheet, const struct row *row,
		    u64 *words);
void hist_print_totals(struct seq_file *m, const struct hist_report *sheet, u64 *words);

#endif /* _TRACE_HIST_REPORT_H */
