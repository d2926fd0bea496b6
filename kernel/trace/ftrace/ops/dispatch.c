// SPDX-License-Identifier: GPL-2.0
/* What runs between a trampoline and the callbacks, when it cannot call one directly. */
#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>

#include "ftrace/ops/internal.h"

DEFINE_PER_CPU(int, ftrace_callback_guard);
EXPORT_PER_CPU_SYMBOL_GPL(ftrace_callback_guard);

/* Not the callbacks' guard, which a callback under this one may still take. */
static DEFINE_PER_CPU(int, wrapper_guard);

/* For FTRACE_OPS_FL_RECURSION and FTRACE_OPS_FL_RCU. */
void ftrace_call_guarded(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs)
{
	int token = ftrace_guard_enter(&wrapper_guard);

	if (token < 0)
		return;
	if (!(ops->flags & FTRACE_OPS_FL_RCU) || rcu_is_watching())
		READ_ONCE(ops->func)(ip, parent_ip, ops, fregs);
	ftrace_guard_leave(&wrapper_guard, token);
}
NOKPROBE_SYMBOL(ftrace_call_guarded);

/* For a route of several hooks. */
void ftrace_route_func(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *route_ops,
		       struct ftrace_regs *fregs)
{
	const struct route *route = container_of(route_ops, struct route, ops);
	struct ftrace_callback *const *hook = route->hooks, *const *end = hook + route->count;

	do {
		READ_ONCE((*hook)->call)(ip, parent_ip, (*hook)->ops, fregs);
	} while (++hook < end);
}
NOKPROBE_SYMBOL(ftrace_route_func);

/* For sites that have no route of their own: ask every hook. */
void arch_ftrace_ops_list_func(unsigned long ip, unsigned long parent_ip,
			       struct ftrace_ops *unused, struct ftrace_regs *fregs)
{
	const struct ftrace_callback *hook;

	list_for_each_entry_lockless(hook, &hooks, link) {
		if (!ftrace_filter_has(&hook->filters->filter, ip, true) ||
		    ftrace_filter_has(&hook->filters->except, ip, false))
			continue;
		if (!READ_ONCE(ftrace_enabled) && !(hook->flags & FTRACE_OPS_FL_PERMANENT))
			continue;
		/* A new hook is on the list before its sites save what it needs. */
		if (hook->flags & FTRACE_OPS_FL_SAVE_REGS && !ftrace_get_regs(fregs))
			continue;
		READ_ONCE(hook->call)(ip, parent_ip, hook->ops, fregs);
		/* Where routes can be had, this is too rare to be worth the test. */
		if (!FTRACE_HAS_ROUTES && hook->filters->exclusive)
			break;
	}
}
NOKPROBE_SYMBOL(arch_ftrace_ops_list_func);
