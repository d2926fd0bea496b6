/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram report: the counts that view.c has copied and sorted, and report.c prints. */
#ifndef _TRACE_HIST_REPORT_H
#define _TRACE_HIST_REPORT_H

#include "hist/internal.h"

struct hist_row {
	struct hist_entry *entry;
	u64 sums[];			/* the hits, and then the values */
};

/* It is printed as a header, the rows, and the totals. */
struct hist_report {
	struct hist *hist;
	struct hist_table *table;
	void *rows;
	size_t nr_entries, nr_rows, row_size;	/* an entry without hits has no row */
	u64 totals[1 + MAX_HIST_VALUES], maximum[1 + MAX_HIST_VALUES];
	u64 dropped;
};

/* @words is a temporary buffer of MAX_HIST_FRAME words. */
void hist_print_header(struct seq_file *m, const struct hist_report *report);
void hist_print_row(struct seq_file *m, const struct hist_report *report, const struct hist_row *row,
		    u64 *words);
void hist_print_totals(struct seq_file *m, const struct hist_report *report, u64 *words);

#endif /* _TRACE_HIST_REPORT_H */
