/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracers need of the function hooks beyond <linux/ftrace.h>.
 *
 * A callback is called as it is: preemption stays as the traced function had
 * it, and nothing stops recursion. ftrace_guard_enter() sees to both.
 */
#ifndef _TRACE_FTRACE_OPS_OPS_H
#define _TRACE_FTRACE_OPS_OPS_H

#include "ftrace/sites/sites.h"

struct seq_file;

/*
 * A hook hears the functions of @filter, or all if that is blank, less those
 * of @except. All zeroes is a valid start. To have several ops follow one
 * pair, point their ->filters at it before registering them.
 */
struct ftrace_filters {
	struct ftrace_filter filter;
	struct ftrace_filter except;
	bool exclusive;		/* hooks that are older lose the functions of this pair */
	bool private;		/* belongs to one ops, and is freed when of no more use */
	bool hooked;		/* a hook has gone by it, so callbacks may be reading it */
	struct free_head free_head;
};

/* The top instance's. */
extern struct ftrace_filters ftrace_global_filters;

struct ftrace_filters *ftrace_filters_new(void);

/* These take ftrace_lock. */
void ftrace_filters_free(struct ftrace_filters *filters);
void ftrace_ops_set_func(struct ftrace_ops *ops, ftrace_func_t func);
int ftrace_unregister_nowait(struct ftrace_ops *ops);

/* These need it held, and are not for hooks that redirect. */
int ftrace_register_locked(struct ftrace_ops *ops);
int ftrace_unregister_locked(struct ftrace_ops *ops);
int ftrace_filters_update(struct ftrace_filters *filters, struct ftrace_filter *live,
			  struct ftrace_filter *draft);
void ftrace_show_site(struct seq_file *m, const struct ftrace_region *region, unsigned int index);

#endif /* _TRACE_FTRACE_OPS_OPS_H */
