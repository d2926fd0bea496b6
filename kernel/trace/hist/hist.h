/* SPDX-License-Identifier: GPL-2.0 */
/* Histograms: triggers that count and sum an event's hits by key. */
#ifndef _TRACE_HIST_HIST_H
#define _TRACE_HIST_HIST_H

#include "events/events.h"

#ifdef CONFIG_HIST_TRIGGERS
void hist_init(void);
#else
static inline void hist_init(void) { }
#endif

/* The histograms of an event at one moment, sorted, as a row of items to print: view.c */
struct hist_view;

/* These two take trace_mutex. The first may return an error: -EDQUOT for the readers' budget. */
struct hist_view *hist_view_create(struct trace_event_file *file);
void hist_view_free(struct hist_view *view);

u64 hist_view_hits(const struct hist_view *view);
size_t hist_view_items(const struct hist_view *view);
void hist_view_show(struct seq_file *m, const struct hist_view *view, size_t item);

/* Of all histograms of @file. With @watch, the next hit wakes event_pollers. Needs trace_mutex. */
u64 hist_hits(struct trace_event_file *file, bool watch);

#endif /* _TRACE_HIST_HIST_H */
