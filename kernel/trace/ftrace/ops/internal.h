/* SPDX-License-Identifier: GPL-2.0 */
/* Declarations shared by the files of ftrace/ops/. All are protected by ftrace_lock. */
#ifndef _TRACE_FTRACE_OPS_INTERNAL_H
#define _TRACE_FTRACE_OPS_INTERNAL_H

#include "ftrace/ops/ops.h"

/* Whether the owner of a direct call has agreed to share its sites with IPMODIFY ops. */
struct direct_share {
	struct ftrace_ops *ops;
	unsigned long ip;		/* the one site, or 0 for all sites of @ops */
	unsigned long asked_at;		/* the site that the owner is told */
	struct list_head agreed;	/* empty unless it has */
};

/* The state of a registered ftrace_ops. It is freed a grace period after unregistration. */
struct ftrace_callback {
	ftrace_func_t call;		/* ops->func, or ftrace_call_guarded() */
	struct ftrace_ops *ops;
	struct ftrace_filters *filters;
	unsigned long flags;		/* ops->flags at the time of registration */
	struct direct_share share;
	struct list_head link;
	struct free_head free_head;
};

/* The ftrace_callback of every registered ops, newest first, which is the order of their calls. */
extern struct list_head ftrace_ops_list;

/*
 * A route is the list of callbacks that run at a call site. All sites with the same
 * callbacks share one route. A route that consists of a single direct call has
 * ops.direct_call instead of a trampoline.
 */
struct route {
	struct ftrace_ops ops;		/* ->trampoline and ->flags, for the unwinder */
	unsigned long entry;		/* where in the trampoline the sites call */
	unsigned int size;		/* of the trampoline */
	unsigned int id;		/* as stored in struct site */
	unsigned int sites;		/* the number of sites that use the route */
	bool released;			/* it only waits to be freed */
	struct hlist_node hash;
	struct list_head link;		/* in the list of trampolines */
	struct free_head free_head;
	struct rcu_head rcu;
	unsigned int count;
	struct ftrace_callback *callbacks[];
};

/* register.c */
bool ftrace_ops_active(const struct ftrace_callback *cb);
bool ftrace_ops_test(const struct ftrace_callback *cb, unsigned long ip, unsigned long *until);
unsigned long ftrace_ops_overlap(const struct ftrace_callback *cb, const struct ftrace_filter *filter);
bool ftrace_ops_conflict(const struct ftrace_callback *self, const struct ftrace_filter *filter,
			 unsigned long flag);
int ftrace_check_filter(struct ftrace_callback *self, const struct ftrace_filter *filter);
void ftrace_update_sites(struct ftrace_callback *cb, bool list_changed);

/* Call @change under ftrace_lock. For an IPMODIFY ops, it is retried if it returns -EAGAIN. */
typedef int (*ftrace_change_t)(struct ftrace_ops *ops, const void *data);
int ftrace_ops_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data);

/* direct.c */
static inline void ftrace_direct_share_init(struct direct_share *share, struct ftrace_ops *ops,
					    unsigned long ip)
{
	*share = (struct direct_share){ ops, ip, ip, LIST_HEAD_INIT(share->agreed) };
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
extern struct mutex ftrace_direct_lock;

int ftrace_direct_register(struct ftrace_ops *ops, unsigned long addr);
void ftrace_direct_reset(struct ftrace_ops *ops);
int ftrace_direct_share_self(struct direct_share *share);
int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter);
int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data);
#else
static inline int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	return 0;
}

static inline int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	guard(mutex)(&ftrace_lock);
	return change(ops, data);
}
#endif

/* direct_sites.c */
#ifdef CONFIG_HAVE_SINGLE_FTRACE_DIRECT_OPS
unsigned long ftrace_direct_site_target(unsigned long ip);
struct direct_share *ftrace_direct_site_unshared(const struct ftrace_filter *filter);
#else
static inline unsigned long ftrace_direct_site_target(unsigned long ip) { return 0; }

static inline struct direct_share *ftrace_direct_site_unshared(const struct ftrace_filter *filter)
{
	return NULL;
}
#endif

/* The trampoline of the direct call @ops at the site @ip. */
static __always_inline unsigned long ftrace_direct_target(const struct ftrace_ops *ops,
							  unsigned long ip)
{
	return READ_ONCE(ops->direct_call) ?: ftrace_direct_site_target(ip);
}

/* filters.c */
int ftrace_filter_edit_ips(struct ftrace_ops *ops, const unsigned long *ips, unsigned int count,
			   bool remove, bool reset);
int ftrace_filters_get(struct ftrace_ops *ops);
void ftrace_filters_put(struct ftrace_ops *ops);

/* route.c */
int ftrace_routes_reserve(unsigned int nr_ops);
void ftrace_routes_update(const struct ftrace_sites *before, const struct ftrace_sites *after,
			  bool if_null, struct ftrace_callback *changed);
void ftrace_route_site(unsigned long ip);
void ftrace_route_region(struct ftrace_region *region);
void ftrace_release_region(struct ftrace_region *region, bool patch);
void ftrace_routes_finish(void);
bool ftrace_routes_retarget(const struct ftrace_callback *cb);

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
