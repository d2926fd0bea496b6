/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the files of hooks/. All of it is under sites_lock. */
#ifndef _TRACE_FTRACE_OPS_INTERNAL_H
#define _TRACE_FTRACE_OPS_INTERNAL_H

#include "ftrace/ops/ops.h"

/* A registered ftrace_ops. It outlives the registration by a grace period. */
struct hook {
	ftrace_func_t call;		/* ops->func, or hook_call_guarded() */
	struct ftrace_ops *ops;
	struct hook_filters *filters;
	unsigned long flags;		/* of the ops, when it was registered */
	bool shares;			/* a direct call that has agreed to redirects */
	struct list_head link;
	struct retiree retiree;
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
	struct retiree retiree;
	struct rcu_head rcu;
	unsigned int count;
	struct hook *hooks[];
};

/* ops.c */
bool hook_is_on(const struct hook *hook);
bool hook_hears(const struct hook *hook, unsigned long ip, unsigned long *until);
bool hook_meets(const struct hook *hook, const struct site_filter *filter);
bool hook_rival(const struct hook *self, const struct site_filter *filter, unsigned long flag);
int hook_check_filter(struct hook *self, const struct site_filter *filter);
void hook_update_sites(struct hook *hook, bool came_or_went);

/* Take sites_lock and call @change, perhaps again after it has said -EAGAIN. */
typedef int (*hook_change_t)(struct ftrace_ops *ops, const void *data);
int hook_change(struct ftrace_ops *ops, hook_change_t change, const void *data);

/* direct.c */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
int direct_check(struct hook *self, const struct site_filter *filter);
int direct_make_way(struct ftrace_ops *ops, hook_change_t change, const void *data);
#else
static inline int direct_check(struct hook *self, const struct site_filter *filter) { return 0; }

static inline int direct_make_way(struct ftrace_ops *ops, hook_change_t change, const void *data)
{
	guard(mutex)(&sites_lock);
	return change(ops, data);
}
#endif

/* filters.c */
int hook_filters_get(struct ftrace_ops *ops);
void hook_filters_put(struct ftrace_ops *ops);

/* route.c */
int routes_reserve(unsigned int hook_count);
void routes_update(const struct site_set *before, const struct site_set *after, bool if_null,
		   struct hook *changed);
void routes_update_region(struct site_region *region);
void routes_leave_region(struct site_region *region, bool patch);
void routes_finish(void);
bool routes_retarget(const struct hook *hook);

/* trampolines.c */
bool trampoline_create(struct route *route);
void trampoline_retarget(struct route *route);
void trampoline_retire(struct route *route);

/* dispatch.c */
void hook_call_guarded(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs);
void route_call_hooks(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *route_ops,
		      struct ftrace_regs *fregs);

#endif /* _TRACE_FTRACE_OPS_INTERNAL_H */
