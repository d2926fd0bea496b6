// SPDX-License-Identifier: GPL-2.0
/* The trampolines of routes, and making them known to unwinders, kallsyms and perf. */
#include <linux/ftrace_arch.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "ftrace/ops/internal.h"
#include "ftrace/sites/modules.h"

#define SYMBOL_NAME	"ftrace_trampoline"
#define SYMBOL_MODULE	"__builtin__ftrace"

/* A released trampoline stays on this list for as long as a task may be executing it. */
static LIST_HEAD(trampolines);
static DEFINE_MUTEX(trampolines_lock);

static void notify_perf(const struct route *route, bool removed)
{
	const void *text = (void *)route->ops.trampoline;

	if (removed)
		perf_event_text_poke(text, text, route->size, NULL, 0);
	perf_event_ksymbol(PERF_RECORD_KSYMBOL_TYPE_OOL, route->ops.trampoline, route->size, removed,
			   SYMBOL_NAME);
	if (!removed)
		perf_event_text_poke(text, NULL, 0, text, route->size);
}

bool ftrace_tramp_create(struct route *route)
{
	bool single = route->count == 1;

	route->ops.func = single ? route->callbacks[0]->call : ftrace_route_func;
	route->ops.private = single ? route->callbacks[0]->ops : &route->ops;
	if (single) {
		route->ops.fast_entry = route->callbacks[0]->ops->fast_entry;
		route->ops.fast_data = route->callbacks[0]->ops->fast_data;
	}
	/* The site will call a direct call's trampoline, or a shared one that reads route->ops. */
	if (route->ops.direct_call || IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
		return true;
	route->ops.trampoline = arch_ftrace_trampoline_new(&route->ops, &route->size, &route->entry);
	if (!route->ops.trampoline)
		return false;

	scoped_guard(mutex, &trampolines_lock)
		list_add_rcu(&route->link, &trampolines);
	notify_perf(route, false);
	return true;
}

/* Update a route that has a single callback, after its function or fast trampoline has changed. */
void ftrace_tramp_retarget(struct route *route)
{
	const struct ftrace_callback *cb = route->callbacks[0];

	WRITE_ONCE(route->ops.func, cb->call);
	WRITE_ONCE(route->ops.fast_entry, cb->call == ftrace_stub ? NULL : cb->ops->fast_entry);
	if (route->ops.trampoline)
		arch_ftrace_trampoline_retarget(&route->ops);
}

static void free_route(struct free_head *free_head)
{
	struct route *route = container_of(free_head, struct route, free_head);

	if (route->ops.trampoline) {
		scoped_guard(mutex, &trampolines_lock)
			list_del_rcu(&route->link);
		notify_perf(route, true);
		arch_ftrace_trampoline_free(route->ops.trampoline);
	}
	kfree_rcu(route, rcu);
}

/* Free @route and its trampoline after a grace period. No site may call it any more. */
void ftrace_tramp_release(struct route *route)
{
	WRITE_ONCE(route->released, true);
	ftrace_defer_free(&route->free_head, PAGE_SIZE, free_route);
}

/**
 * ftrace_ops_trampoline - find the trampoline at an address, from any context
 * @addr: the address
 *
 * Return: an ops whose ->trampoline and ->flags describe it, or NULL.
 */
struct ftrace_ops *ftrace_ops_trampoline(unsigned long addr)
{
	struct route *route;

	guard(preempt_notrace)();
	list_for_each_entry_lockless(route, &trampolines, link)
		if (addr - route->ops.trampoline < route->size)
			return &route->ops;
	return NULL;
}

bool is_ftrace_trampoline(unsigned long addr)
{
	return ftrace_ops_trampoline(addr);
}

/*
 * For /proc/kallsyms: the trampolines, then the init functions of modules. A released trampoline
 * is left out at once, so that the file does not change some time after a command has ended.
 * trace-cmd reads it twice, and fails if the sizes differ.
 */
int ftrace_mod_get_kallsym(unsigned int symnum, unsigned long *value, char *type, char *name,
			   char *module_name, int *exported)
{
	struct route *route;

	*type = 't';
	*exported = 0;

	guard(rcu)();
	list_for_each_entry_rcu(route, &trampolines, link) {
		if (READ_ONCE(route->released) || symnum--)
			continue;
		*value = route->ops.trampoline;
		strscpy(name, SYMBOL_NAME, KSYM_NAME_LEN);
		strscpy(module_name, SYMBOL_MODULE, MODULE_NAME_LEN);
		return 0;
	}
	return ftrace_init_kallsym(symnum, value, name, module_name);
}
