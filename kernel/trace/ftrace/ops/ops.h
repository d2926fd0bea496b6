/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of the ftrace_ops interface that is for the tracers, and not in
 * <linux/ftrace.h>.
 *
 * By default a callback is called with no protection: preemption is as the traced
 * function had it, and nothing prevents recursion. ftrace_guard_enter() provides both
 * protections.
 */
#ifndef _TRACE_FTRACE_OPS_OPS_H
#define _TRACE_FTRACE_OPS_OPS_H

#include "ftrace/sites/sites.h"

struct seq_file;

/*
 * The filter and notrace lists of an ops. The ops traces the functions in @filter, or all
 * if that is blank, minus those in @except. A zeroed structure is valid. To share one
 * pair among several ops, point their ->filters at it before registering them.
 */
struct ftrace_filters {
	struct ftrace_filter filter;
	struct ftrace_filter except;
	bool exclusive;		/* older ops are not called for the functions that this selects */
	bool private;		/* belongs to one ops, and is freed once blank and unused */
	bool was_used;		/* a registered ops has used it, so callbacks may be reading it */
	struct free_head free_head;
};

/* The filters of the top-level instance. */
extern struct ftrace_filters ftrace_global_filters;

struct ftrace_filters *ftrace_filters_new(void);

/* These take ftrace_lock. */
void ftrace_filters_free(struct ftrace_filters *filters);
void ftrace_ops_set_func(struct ftrace_ops *ops, ftrace_func_t func);
void ftrace_ops_set_fast(struct ftrace_ops *ops, void (*entry)(void));
int ftrace_unregister_nowait(struct ftrace_ops *ops);

/* These need ftrace_lock held, and must not be used for IPMODIFY ops. */
int ftrace_register_locked(struct ftrace_ops *ops);
int ftrace_unregister_locked(struct ftrace_ops *ops);
int ftrace_filters_update(struct ftrace_filters *filters, struct ftrace_filter *live,
			  struct ftrace_filter *draft);
void ftrace_show_site(struct seq_file *m, const struct ftrace_region *region, unsigned int index);

#endif /* _TRACE_FTRACE_OPS_OPS_H */
