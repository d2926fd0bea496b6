// SPDX-License-Identifier: GPL-2.0
/*
 * Who hears which site. That is worked out whenever a hook or a filter changes,
 * so that a hit need not look anything up.
 *
 * Each distinct list of hooks is a route with a trampoline of its own. A site
 * goes from one route to another by a single patch, and a hook that is on both
 * misses no call. If a route cannot be had, the site takes a shared trampoline
 * that asks every hook: slower, but no change can fail for want of memory.
 */
#include <linux/ftrace_arch.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "ftrace/ops/internal.h"

/* Each trampoline has a page, and unwinding through any of them searches them all. */
#define ROUTES_MAX	1024

enum { ROUTE_NONE, ROUTE_SHARED, ROUTE_SHARED_REGS, ROUTE_FIRST_OWN };

#define TRAMPOLINE_IDS	XA_LIMIT(ROUTE_FIRST_OWN, ROUTE_FIRST_OWN + ROUTES_MAX - 1)
#define DIRECT_IDS	XA_LIMIT(ROUTE_FIRST_OWN + ROUTES_MAX, U16_MAX)

static DEFINE_XARRAY_ALLOC(routes_by_id);
static DEFINE_HASHTABLE(routes_by_hooks, 8);

/* Routes that lost their last site, which may call them until the patching is finished. */
static HLIST_HEAD(deserted);

/* Who hears the site in hand, with room for every hook. */
static struct {
	struct ftrace_callback **hooks;
	unsigned int count, room;
	unsigned long flags;
} audience;

int ftrace_routes_reserve(unsigned int hook_count)
{
	struct ftrace_callback **room;

	if (hook_count <= audience.room)
		return 0;
	room = kvmalloc_array(hook_count * 2, sizeof(*room), GFP_KERNEL);
	if (!room)
		return -ENOMEM;
	kvfree(audience.hooks);
	audience.hooks = room;
	audience.room = hook_count * 2;
	return 0;
}

static void add_to_audience(struct ftrace_callback *hook)
{
	audience.hooks[audience.count++] = hook;
	audience.flags |= hook->flags;
}

/* Lowers @until to where the audience may be another. */
static void gather_audience(unsigned long ip, unsigned long *until)
{
	struct ftrace_callback *hook;

	audience.count = 0;
	audience.flags = 0;
	list_for_each_entry(hook, &hooks, link) {
		if (!ftrace_ops_active(hook) || !ftrace_ops_test(hook, ip, until))
			continue;
		add_to_audience(hook);
		if (hook->filters->exclusive)
			break;
	}
}

/*
 * The same without asking every hook, if only @changed has come or gone since
 * the site got its route. Fails if that route does not say who else there is.
 */
static bool amend_audience(struct ftrace_region *region, unsigned int index, struct ftrace_callback *changed,
			   unsigned long *until)
{
	unsigned int id = region->sites[index].route;
	const struct route *route = xa_load(&routes_by_id, id);
	bool came = changed == list_first_entry_or_null(&hooks, struct ftrace_callback, link);

	if (!changed || changed->filters->exclusive || ftrace_disabled || (id != ROUTE_NONE && !route))
		return false;

	audience.count = 0;
	audience.flags = 0;
	if (came && ftrace_ops_active(changed) && ftrace_ops_test(changed, site_ip(region, index), until))
		add_to_audience(changed);
	for (unsigned int i = 0; route && i < route->count; i++)
		if (route->hooks[i] != changed)
			add_to_audience(route->hooks[i]);

	while (++index < region->count && site_ip(region, index) < *until)
		if (region->sites[index].route != id)
			*until = site_ip(region, index);
	return true;
}

/* What the site can call itself, if the audience is just a direct call. Else 0. */
static unsigned long audience_direct_call(void)
{
	if (audience.count != 1 || !(audience.flags & FTRACE_OPS_FL_DIRECT))
		return 0;
	return audience.hooks[0]->ops->direct_call;
}

static struct route *new_route(u32 key)
{
	struct xa_limit ids = audience_direct_call() ? DIRECT_IDS : TRAMPOLINE_IDS;
	struct route *route = kzalloc(struct_size(route, hooks, audience.count), GFP_KERNEL);

	if (!route)
		return NULL;
	route->count = audience.count;
	memcpy(route->hooks, audience.hooks, flex_array_size(route, hooks, route->count));
	route->ops.flags = audience.flags & FTRACE_OPS_FL_SAVE_REGS;
	route->ops.direct_call = audience_direct_call();

	if (!xa_alloc(&routes_by_id, &route->id, route, ids, GFP_KERNEL)) {
		if (ftrace_tramp_create(route)) {
			hash_add(routes_by_hooks, &route->hash, key);
			return route;
		}
		xa_erase(&routes_by_id, route->id);
	}
	kfree(route);
	return NULL;
}

/* A route's number, and what that stands for. */
struct way {
	unsigned int id;
	unsigned long target;
	struct route *route;	/* NULL below ROUTE_FIRST_OWN */
};

static struct way way_of(unsigned int id)
{
	struct route *route;

	switch (id) {
	case ROUTE_NONE:
		return (struct way){ id };
	case ROUTE_SHARED:
		return (struct way){ id, FTRACE_ADDR };
	case ROUTE_SHARED_REGS:
		return (struct way){ id, FTRACE_SHARED_REGS_TARGET };
	}
	route = xa_load(&routes_by_id, id);
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
		return (struct way){ id, (unsigned long)&route->ops, route };
	return (struct way){ id, route->ops.direct_call ?: route->ops.trampoline, route };
}

static struct way way_for_audience(void)
{
	size_t size = audience.count * sizeof(*audience.hooks);
	struct route *route;
	u32 key;

	if (!audience.count)
		return way_of(ROUTE_NONE);

	key = jhash(audience.hooks, size, 0);
	hash_for_each_possible(routes_by_hooks, route, hash, key)
		if (route->count == audience.count && !memcmp(route->hooks, audience.hooks, size) &&
		    route->ops.direct_call == audience_direct_call())
			return way_of(route->id);

	route = new_route(key);
	if (route)
		return way_of(route->id);
	return way_of(audience.flags & FTRACE_OPS_FL_SAVE_REGS ? ROUTE_SHARED_REGS : ROUTE_SHARED);
}

static void desert_if_unused(struct route *route)
{
	if (!route || route->sites)
		return;
	hash_del(&route->hash);
	hlist_add_head(&route->hash, &deserted);
}

static void leave(struct route *route)
{
	if (route)
		route->sites--;
	desert_if_unused(route);
}

/* Put the sites from @index up to the address @until on @to. Returns the next index. */
static unsigned int move_sites(struct ftrace_region *region, unsigned int index, unsigned long until,
			       struct way to, u16 marks)
{
	struct way from = way_of(ROUTE_NONE);

	for (; index < region->count && site_ip(region, index) < until; index++) {
		struct site *site = &region->sites[index];

		site->flags |= marks;
		if (site->route == to.id)
			continue;
		if (site->route != from.id)
			from = way_of(site->route);
		if (!ftrace_patch_site(region, index, from.target, to.target))
			continue;

		site->route = to.id;
		if (to.route)
			to.route->sites++;
		leave(from.route);
	}
	desert_if_unused(to.route);
	return index;
}

/* Give the sites from @index up to the address @end the routes they should have. */
static unsigned int update_sites(struct ftrace_region *region, unsigned int index, unsigned long end,
				 struct ftrace_callback *changed)
{
	while (index < region->count && site_ip(region, index) < end) {
		unsigned long until = end;
		u16 marks = 0;

		if (!amend_audience(region, index, changed, &until))
			gather_audience(site_ip(region, index), &until);
		if (audience.count)
			marks |= SITE_TOUCHED;
		if (audience.flags & (FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_DIRECT))
			marks |= SITE_REDIRECTED;
		index = move_sites(region, index, until, way_for_audience(), marks);
		cond_resched();
	}
	return index;
}

void ftrace_route_region(struct ftrace_region *region)
{
	update_sites(region, 0, region->end, NULL);
}

/**
 * ftrace_routes_update - reconsider the sites that are in one of two sets and not the other
 * @before: one set
 * @after: the other
 * @if_null: whether a NULL set has all sites, or none
 * @changed: the hook whose coming or going is all that has happened, or NULL
 *
 * ftrace_routes_finish() must follow.
 */
void ftrace_routes_update(const struct ftrace_sites *before, const struct ftrace_sites *after, bool if_null,
			  struct ftrace_callback *changed)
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

/* Text is about to be freed. Unless asked to @patch, take it that it will not run again. */
void ftrace_unroute_region(struct ftrace_region *region, bool patch)
{
	if (patch)
		move_sites(region, 0, region->end, way_of(ROUTE_NONE), 0);

	for (unsigned int i = 0; i < region->count; i++) {
		leave(way_of(region->sites[i].route).route);
		region->sites[i].route = ROUTE_NONE;
	}
}

/* Complete a change: once this returns, every site calls what it should. */
void ftrace_routes_finish(void)
{
	static bool shut_down;
	struct ftrace_region *region;
	struct hlist_node *next;
	struct route *route;

	ftrace_patch_finish();
	if (READ_ONCE(ftrace_disabled) && !shut_down) {
		shut_down = true;
		for_each_ftrace_region(region)
			ftrace_route_region(region);
		ftrace_patch_finish();
	}

	hlist_for_each_entry_safe(route, next, &deserted, hash) {
		hlist_del(&route->hash);
		xa_erase(&routes_by_id, route->id);
		ftrace_tramp_release(route);
	}
}

/* Have the routes follow hook->call. Returns whether @hook is on any. */
bool ftrace_routes_retarget(const struct ftrace_callback *hook)
{
	struct route *route;
	bool found = false;
	unsigned long id;

	xa_for_each(&routes_by_id, id, route) {
		for (unsigned int i = 0; i < route->count; i++)
			found |= route->hooks[i] == hook;
		if (route->count == 1 && route->hooks[0] == hook)
			ftrace_tramp_retarget(route);
	}
	return found;
}

static void show_way(struct seq_file *m, struct way way)
{
	if (!way.route) {
		seq_printf(m, " ->%pS", arch_ftrace_ops_list_func);
		return;
	}
	seq_printf(m, "\t%s: %pS", IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) ? "ops" : "tramp",
		   (void *)way.target);
	for (unsigned int i = 0; i < audience.count; i++)
		seq_printf(m, " (%pS)", audience.hooks[i]->ops->func);
	if (!way.route->ops.direct_call)
		seq_printf(m, " ->%pS", way.route->ops.func);
}

/* What follows a function's name in enabled_functions and touched_functions. */
void ftrace_show_site(struct seq_file *m, const struct ftrace_region *region, unsigned int index)
{
	const struct site *site = &region->sites[index];
	struct way way = way_of(site->route);
	unsigned long until = ULONG_MAX;

	gather_audience(site_ip(region, index), &until);
	seq_printf(m, " (%u) %c %c %c   %c ", audience.count,
		   audience.flags & FTRACE_OPS_FL_SAVE_REGS ? 'R' : ' ',
		   audience.flags & FTRACE_OPS_FL_IPMODIFY ? 'I' : ' ',
		   audience.flags & FTRACE_OPS_FL_DIRECT ? 'D' : ' ',
		   site->flags & SITE_REDIRECTED ? 'M' : ' ');
	if (way.target)
		show_way(m, way);
	for (unsigned int i = 0; i < audience.count; i++)
		if (audience.hooks[i]->flags & FTRACE_OPS_FL_DIRECT)
			seq_printf(m, "\n\tdirect-->%pS", (void *)audience.hooks[i]->ops->direct_call);
}
