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

/* A sorted copy of the counts of all histograms of an event, as a sequence of items to print. */
struct hist_view;

/*
 * Both take trace_mutex. The first may return an ERR_PTR: -EDQUOT if the readers' memory
 * budget is used up.
 */
struct hist_view *hist_view_create(struct trace_event_file *file);
void hist_view_free(struct hist_view *view);

u64 hist_view_hits(const struct hist_view *view);
size_t hist_view_items(const struct hist_view *view);
void hist_view_show(struct seq_file *m, const struct hist_view *view, size_t item);

/* The total hits of all histograms of @file. With @watch, the next hit wakes event_pollers. */
u64 hist_hits(struct trace_event_file *file, bool watch);

#endif /* _TRACE_HIST_HIST_H */
