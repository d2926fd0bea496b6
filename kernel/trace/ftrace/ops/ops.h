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
struct hook_filters {
	struct site_filter filter;
	struct site_filter except;
	bool exclusive;		/* hooks that are older lose the functions of this pair */
	bool private;		/* belongs to one ops, and is freed when of no more use */
	bool hooked;		/* a hook has gone by it, so callbacks may be reading it */
	struct retiree retiree;
};

/* The top instance's. */
extern struct hook_filters hook_global_filters;

struct hook_filters *hook_filters_new(void);

/* These take sites_lock. */
void hook_filters_free(struct hook_filters *filters);
void hook_set_func(struct ftrace_ops *ops, ftrace_func_t func);
int hook_unregister_nowait(struct ftrace_ops *ops);

/* These need it held, and are not for hooks that redirect. */
int hook_register_locked(struct ftrace_ops *ops);
int hook_unregister_locked(struct ftrace_ops *ops);
int hook_filters_publish(struct hook_filters *filters, struct site_filter *live,
			 struct site_filter *draft);
void hook_show_site(struct seq_file *m, const struct site_region *region, unsigned int index);

#endif /* _TRACE_FTRACE_OPS_OPS_H */
