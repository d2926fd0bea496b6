// SPDX-License-Identifier: GPL-2.0
/*
 * Routes: which callbacks run at which call site. This is computed whenever an ops or a
 * filter changes, so that a traced call needs no lookup.
 *
 * Each distinct list of callbacks is a route with its own trampoline. A single patch
 * moves a site from one route to another, and a callback that is on both routes misses no
 * call. If a route cannot be allocated, the site uses a shared trampoline that tests the
 * filters of every ops. That is slower, but it means that no update can fail for lack of
 * memory.
 */
#include <linux/ftrace_arch.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "ftrace/ops/internal.h"

/* Each trampoline takes a page, and the unwinder searches all of them linearly. */
#define ROUTES_MAX	1024

enum { ROUTE_NONE, ROUTE_SHARED, ROUTE_SHARED_REGS, ROUTE_FIRST_OWN };

#define TRAMPOLINE_IDS	XA_LIMIT(ROUTE_FIRST_OWN, ROUTE_FIRST_OWN + ROUTES_MAX - 1)
#define DIRECT_IDS	XA_LIMIT(ROUTE_FIRST_OWN + ROUTES_MAX, U16_MAX)

static DEFINE_XARRAY_ALLOC(route_ids);
static DEFINE_HASHTABLE(route_hash, 10);

/* Routes that have lost their last site. Sites may call them until patching is finished. */
static HLIST_HEAD(unused_routes);

/* The callbacks that match the site being processed. The array has room for every ops. */
static struct {
	struct ftrace_callback **callbacks;
	unsigned int count, room;
	unsigned long flags;
	unsigned long direct_call;	/* if the only match is a direct call, for the site to call */
} matched;

int ftrace_routes_reserve(unsigned int nr_ops)
{
	struct ftrace_callback **array;

	if (nr_ops <= matched.room)
		return 0;
	array = kvmalloc_array(nr_ops * 2, sizeof(*array), GFP_KERNEL);
	if (!array)
		return -ENOMEM;
	kvfree(matched.callbacks);
	matched.callbacks = array;
	matched.room = nr_ops * 2;
	return 0;
}

static void add_match(struct ftrace_callback *cb)
{
	matched.callbacks[matched.count++] = cb;
	matched.flags |= cb->flags;
}

/* Fill in "matched" for the site at @ip. Lowers @until to where the result may next change. */
static void match_all_ops(unsigned long ip, unsigned long *until)
{
	struct ftrace_callback *cb;

	matched.count = 0;
	matched.flags = 0;
	list_for_each_entry(cb, &ftrace_ops_list, link) {
		if (!ftrace_ops_active(cb) || !ftrace_ops_test(cb, ip, until))
			continue;
		add_match(cb);
		if (cb->filters->exclusive)
			break;
	}
}

/*
 * As match_all_ops(), but derive the result from the site's current route. That is valid
 * if the only change since the route was assigned is that @changed was registered or
 * unregistered. Returns false if the route does not identify the other callbacks.
 */
static bool match_from_route(struct ftrace_region *region, unsigned int index,
			     struct ftrace_callback *changed, unsigned long *until)
{
	unsigned int id = region->sites[index].route;
	const struct route *route = xa_load(&route_ids, id);
	bool new = changed == list_first_entry_or_null(&ftrace_ops_list, struct ftrace_callback, link);

	if (!changed || changed->filters->exclusive || ftrace_disabled || (id != ROUTE_NONE && !route))
		return false;

	matched.count = 0;
	matched.flags = 0;
	if (new && ftrace_ops_active(changed) &&
	    ftrace_ops_test(changed, site_ip(region, index), until))
		add_match(changed);
	for (unsigned int i = 0; route && i < route->count; i++)
		if (route->callbacks[i] != changed)
			add_match(route->callbacks[i]);

	while (++index < region->count && site_ip(region, index) < *until)
		if (region->sites[index].route != id)
			*until = site_ip(region, index);
	return true;
}

/* Complete "matched". A direct call may have another trampoline at the very next site. */
static void match_direct_call(unsigned long ip, unsigned long *until)
{
	matched.direct_call = 0;
	if (matched.count != 1 || !(matched.flags & FTRACE_OPS_FL_DIRECT))
		return;
	matched.direct_call = ftrace_direct_target(matched.callbacks[0]->ops, ip);
	if (!matched.callbacks[0]->ops->direct_call)
		*until = ip + 1;
}

static struct route *route_create(u32 key)
{
	struct xa_limit ids = matched.direct_call ? DIRECT_IDS : TRAMPOLINE_IDS;
	struct route *route = kzalloc(struct_size(route, callbacks, matched.count), GFP_KERNEL);

	if (!route)
		return NULL;
	route->count = matched.count;
	memcpy(route->callbacks, matched.callbacks, flex_array_size(route, callbacks, route->count));
	route->ops.flags = matched.flags & FTRACE_OPS_FL_SAVE_REGS;
	route->ops.direct_call = matched.direct_call;

	if (!xa_alloc(&route_ids, &route->id, route, ids, GFP_KERNEL)) {
		if (ftrace_tramp_create(route)) {
			hash_add(route_hash, &route->hash, key);
			return route;
		}
		xa_erase(&route_ids, route->id);
	}
	kfree(route);
	return NULL;
}

/* A route ID, with the patch target and the route that it stands for. */
struct route_ref {
	unsigned int id;
	unsigned long target;
	struct route *route;	/* NULL below ROUTE_FIRST_OWN */
};

static struct route_ref route_by_id(unsigned int id)
{
	struct route *route;

	switch (id) {
	case ROUTE_NONE:
		return (struct route_ref){ id };
	case ROUTE_SHARED:
		return (struct route_ref){ id, FTRACE_ADDR };
	case ROUTE_SHARED_REGS:
		return (struct route_ref){ id, FTRACE_SHARED_REGS_TARGET };
	}
	route = xa_load(&route_ids, id);
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
		return (struct route_ref){ id, (unsigned long)&route->ops, route };
	return (struct route_ref){ id, route->ops.direct_call ?: route->entry, route };
}

static struct route_ref route_for_matched(void)
{
	size_t size = matched.count * sizeof(*matched.callbacks);
	struct route *route;
	u32 key;

	if (!matched.count)
		return route_by_id(ROUTE_NONE);

	key = jhash(matched.callbacks, size, matched.direct_call);
	hash_for_each_possible(route_hash, route, hash, key)
		if (route->count == matched.count && !memcmp(route->callbacks, matched.callbacks, size) &&
		    route->ops.direct_call == matched.direct_call)
			return route_by_id(route->id);

	route = route_create(key);
	if (route)
		return route_by_id(route->id);
	return route_by_id(matched.flags & FTRACE_OPS_FL_SAVE_REGS ? ROUTE_SHARED_REGS : ROUTE_SHARED);
}

static void unhash_if_unused(struct route *route)
{
	if (!route || route->sites)
		return;
	hash_del(&route->hash);
	hlist_add_head(&route->hash, &unused_routes);
}

static void route_put(struct route *route)
{
	if (route)
		route->sites--;
	unhash_if_unused(route);
}

/* Move the sites from @index up to the address @until to route @to. Returns the next index. */
static unsigned int move_sites(struct ftrace_region *region, unsigned int index, unsigned long until,
			       struct route_ref to, u16 flags)
{
	struct route_ref from = route_by_id(ROUTE_NONE);

	for (; index < region->count && site_ip(region, index) < until; index++) {
		struct site *site = &region->sites[index];

		site->flags |= flags;
		if (site->route == to.id)
			continue;
		if (site->route != from.id)
			from = route_by_id(site->route);
		if (!ftrace_patch_site(region, index, from.target, to.target))
			continue;

		site->route = to.id;
		if (to.route)
			to.route->sites++;
		route_put(from.route);
	}
	unhash_if_unused(to.route);
	return index;
}

/* Recompute the routes of the sites from @index up to the address @end. */
static unsigned int update_sites(struct ftrace_region *region, unsigned int index, unsigned long end,
				 struct ftrace_callback *changed)
{
	lockdep_assert_held(&ftrace_lock);
	while (index < region->count && site_ip(region, index) < end) {
		unsigned long until = end;
		u16 flags = 0;

		if (!match_from_route(region, index, changed, &until))
			match_all_ops(site_ip(region, index), &until);
		match_direct_call(site_ip(region, index), &until);
		if (matched.count)
			flags |= SITE_TOUCHED;
		if (matched.flags & (FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_DIRECT))
			flags |= SITE_REDIRECTED;
		index = move_sites(region, index, until, route_for_matched(), flags);
		cond_resched();
	}
	return index;
}

void ftrace_route_site(unsigned long ip)
{
	struct ftrace_region *region = ftrace_region_of(ip);

	if (region)
		update_sites(region, ftrace_site_index(region, ip), ip + 1, NULL);
}

void ftrace_route_region(struct ftrace_region *region)
{
	update_sites(region, 0, region->end, NULL);
}

/**
 * ftrace_routes_update - recompute the routes of the sites that are in just one of two
 * sets
 * @before: one set
 * @after: the other set
 * @if_null: true if a NULL set means all sites, false if it means none
 * @changed: the callback whose registration or unregistration is the only change, or NULL
 *
 * The caller must then call ftrace_routes_finish().
 */
void ftrace_routes_update(const struct ftrace_sites *before, const struct ftrace_sites *after,
			  bool if_null, struct ftrace_callback *changed)
{
	struct ftrace_region *region;

	for_each_ftrace_region(region) {
		unsigned long ip = region->base, end = region->end, until;

		ftrace_sites_diff(before, after, &ip, &end);
		for (; ip < end; ip = until) {
			bool was, is;

			until = end;
			was = before ? ftrace_sites_test(before, ip, &until) : if_null;
			is = after ? ftrace_sites_test(after, ip, &until) : if_null;
			if (was != is)
				update_sites(region, ftrace_site_index(region, ip), until, changed);
		}
	}
}

/*
 * The text of @region is about to be freed: release its routes, and remove it from the
 * table. If @patch, turn its sites into NOPs first; otherwise the text must never run
 * again.
 */
void ftrace_release_region(struct ftrace_region *region, bool patch)
{
	if (patch)
		move_sites(region, 0, region->end, route_by_id(ROUTE_NONE), 0);

	for (unsigned int i = 0; i < region->count; i++) {
		route_put(route_by_id(region->sites[i].route).route);
		region->sites[i].route = ROUTE_NONE;
	}
	ftrace_routes_finish();
	ftrace_region_remove(region);
}

/* Complete an update. When this returns, every site calls its new target. */
void ftrace_routes_finish(void)
{
	static bool shut_down;
	struct ftrace_region *region;
	struct hlist_node *next;
	struct route *route;

	lockdep_assert_held(&ftrace_lock);
	ftrace_patch_finish();
	if (READ_ONCE(ftrace_disabled) && !shut_down) {
		shut_down = true;
		for_each_ftrace_region(region)
			ftrace_route_region(region);
		ftrace_patch_finish();
	}

	hlist_for_each_entry_safe(route, next, &unused_routes, hash) {
		hlist_del(&route->hash);
		xa_erase(&route_ids, route->id);
		ftrace_tramp_release(route);
	}
}

/* Update the routes after a change of what @cb calls. Returns whether @cb is on any route. */
bool ftrace_routes_retarget(const struct ftrace_callback *cb)
{
	struct route *route;
	bool found = false;
	unsigned long id;

	lockdep_assert_held(&ftrace_lock);
	xa_for_each(&route_ids, id, route) {
		for (unsigned int i = 0; i < route->count; i++)
			found |= route->callbacks[i] == cb;
		if (route->count == 1 && route->callbacks[0] == cb)
			ftrace_tramp_retarget(route);
	}
	return found;
}

static void show_route(struct seq_file *m, struct route_ref ref)
{
	if (!ref.route) {
		seq_printf(m, " ->%pS", arch_ftrace_ops_list_func);
		return;
	}
	seq_printf(m, "\t%s: %pS", IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) ? "ops" : "tramp",
		   (void *)ftrace_jmp_get(ref.target));
	for (unsigned int i = 0; i < matched.count; i++)
		seq_printf(m, " (%pS)", matched.callbacks[i]->ops->func);
	if (!ref.route->ops.direct_call)
		seq_printf(m, " ->%pS", (void *)ref.route->ops.fast_entry ?: ref.route->ops.func);
}

static void show_direct_call(struct seq_file *m, unsigned long target)
{
	seq_printf(m, "\n\tdirect%s-->%pS", ftrace_is_jmp(target) ? "(jmp)" : "",
		   (void *)ftrace_jmp_get(target));
}

/* Print what follows a function's name in enabled_functions and touched_functions. */
void ftrace_show_site(struct seq_file *m, const struct ftrace_region *region, unsigned int index)
{
	const struct site *site = &region->sites[index];
	struct route_ref ref = route_by_id(site->route);
	unsigned long until = ULONG_MAX;

	match_all_ops(site_ip(region, index), &until);
	seq_printf(m, " (%u) %c %c %c   %c ", matched.count,
		   matched.flags & FTRACE_OPS_FL_SAVE_REGS ? 'R' : ' ',
		   matched.flags & FTRACE_OPS_FL_IPMODIFY ? 'I' : ' ',
		   matched.flags & FTRACE_OPS_FL_DIRECT ? 'D' : ' ',
		   site->flags & SITE_REDIRECTED ? 'M' : ' ');
	if (ref.target)
		show_route(m, ref);
	for (unsigned int i = 0; i < matched.count; i++)
		if (matched.callbacks[i]->flags & FTRACE_OPS_FL_DIRECT)
			show_direct_call(m, ftrace_direct_target(matched.callbacks[i]->ops,
								 site_ip(region, index)));
}
