/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the files of hooks/. All of it is under ftrace_lock. */
#ifndef _TRACE_FTRACE_OPS_INTERNAL_H
#define _TRACE_FTRACE_OPS_INTERNAL_H

#include "ftrace/ops/ops.h"

/* A registered ftrace_ops. It outlives the registration by a grace period. */
struct ftrace_callback {
	ftrace_func_t call;		/* ops->func, or ftrace_call_guarded() */
	struct ftrace_ops *ops;
	struct ftrace_filters *filters;
	unsigned long flags;		/* of the ops, when it was registered */
	bool shares;			/* a direct call that has agreed to redirects */
	struct list_head link;
	struct free_head free_head;
};

/* Newest first, which is the order of their calls. */
extern struct list_head hooks;

/*
 * The hooks that hear a site. All sites with the same hooks share one route.
 * That of a lone direct call has ops.direct_call in place of a trampoline.
 */
struct route {
	struct ftrace_ops ops;		/* ->trampoline and ->flags, for the unwinder */
	unsigned int size;		/* of the trampoline */
	unsigned int id;		/* in struct site */
	unsigned int sites;		/* how many use it */
	struct hlist_node hash;
	struct list_head link;		/* in the list of trampolines */
	struct free_head free_head;
	struct rcu_head rcu;
	unsigned int count;
	struct ftrace_callback *hooks[];
};

/* ops.c */
bool ftrace_ops_active(const struct ftrace_callback *hook);
bool ftrace_ops_test(const struct ftrace_callback *hook, unsigned long ip, unsigned long *until);
bool ftrace_ops_overlap(const struct ftrace_callback *hook, const struct ftrace_filter *filter);
bool ftrace_ops_conflict(const struct ftrace_callback *self, const struct ftrace_filter *filter, unsigned long flag);
int ftrace_check_filter(struct ftrace_callback *self, const struct ftrace_filter *filter);
void ftrace_update_sites(struct ftrace_callback *hook, bool came_or_went);

/* Take ftrace_lock and call @change, perhaps again after it has said -EAGAIN. */
typedef int (*ftrace_change_t)(struct ftrace_ops *ops, const void *data);
int ftrace_ops_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data);

/* direct.c */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter);
int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data);
#else
static inline int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter) { return 0; }

static inline int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	guard(mutex)(&ftrace_lock);
	return change(ops, data);
}
#endif

/* filters.c */
int ftrace_filters_get(struct ftrace_ops *ops);
void ftrace_filters_put(struct ftrace_ops *ops);

/* route.c */
int ftrace_routes_reserve(unsigned int hook_count);
void ftrace_routes_update(const struct ftrace_sites *before, const struct ftrace_sites *after, bool if_null,
			  struct ftrace_callback *changed);
void ftrace_route_region(struct ftrace_region *region);
void ftrace_unroute_region(struct ftrace_region *region, bool patch);
void ftrace_routes_finish(void);
bool ftrace_routes_retarget(const struct ftrace_callback *hook);

/* trampolines.c */
bool ftrace_tramp_create(struct route *route);
void ftrace_tramp_retarget(struct route *route);
void ftrace_tramp_release(struct route *route);

/* dispatch.c */
void ftrace_call_guarded(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs);
void ftrace_route_func(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *route_ops,
		       struct ftrace_regs *fregs);

#endif /* _TRACE_FTRACE_OPS_INTERNAL_H */
