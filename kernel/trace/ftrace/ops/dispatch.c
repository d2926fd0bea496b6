// SPDX-License-Identifier: GPL-2.0
/* The functions that a trampoline calls when it cannot call a single callback directly. */
#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>

#include "ftrace/ops/internal.h"
#include "lib/offline.h"

DEFINE_PER_CPU(int, ftrace_callback_guard);
EXPORT_PER_CPU_SYMBOL_GPL(ftrace_callback_guard);

/* Separate from ftrace_callback_guard, which the wrapped callback may take as well. */
static DEFINE_PER_CPU(int, wrapper_guard);

/* Wraps the callback of an ops that has FTRACE_OPS_FL_RECURSION or FTRACE_OPS_FL_RCU. */
void ftrace_call_guarded(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs)
{
	int token = ftrace_guard_enter(&wrapper_guard);

	if (token < 0)
		return;
	if (!(ops->flags & FTRACE_OPS_FL_RCU) || (rcu_is_watching() && !on_dead_cpu()))
		READ_ONCE(ops->func)(ip, parent_ip, ops, fregs);
	ftrace_guard_leave(&wrapper_guard, token);
}
NOKPROBE_SYMBOL(ftrace_call_guarded);

/* Calls each callback of a route that has more than one. */
void ftrace_route_func(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *route_ops,
		       struct ftrace_regs *fregs)
{
	const struct route *route = container_of(route_ops, struct route, ops);
	struct ftrace_callback *const *cb = route->callbacks, *const *end = cb + route->count;

	do {
		READ_ONCE((*cb)->call)(ip, parent_ip, (*cb)->ops, fregs);
	} while (++cb < end);
}
NOKPROBE_SYMBOL(ftrace_route_func);

/* For sites that have no route of their own: test the filters of every registered ops. */
void arch_ftrace_ops_list_func(unsigned long ip, unsigned long parent_ip,
			       struct ftrace_ops *unused, struct ftrace_regs *fregs)
{
	const struct ftrace_callback *cb;

	list_for_each_entry_lockless(cb, &ftrace_ops_list, link) {
		if (!ftrace_filter_has(&cb->filters->filter, ip, true) ||
		    ftrace_filter_has(&cb->filters->except, ip, false))
			continue;
		if (!READ_ONCE(ftrace_enabled) && !(cb->flags & FTRACE_OPS_FL_PERMANENT))
			continue;
		/* A new ops is on the list before its sites are patched to save all registers. */
		if (cb->flags & FTRACE_OPS_FL_SAVE_REGS && !ftrace_get_regs(fregs))
			continue;
		READ_ONCE(cb->call)(ip, parent_ip, cb->ops, fregs);
		/* With routes, this function runs too rarely for the test to be worthwhile. */
		if (!FTRACE_HAS_ROUTES && cb->filters->exclusive)
			break;
	}
}
NOKPROBE_SYMBOL(arch_ftrace_ops_list_func);

/**
 * ftrace_override_function_with_return - make the traced function return without running
 * @fregs: the registers that were passed to the callback
 *
 * The function returns the value given to ftrace_regs_set_return_value().
 *
 * Context: An ftrace callback.
 */
void ftrace_override_function_with_return(struct ftrace_regs *fregs)
{
	ftrace_regs_set_instruction_pointer(fregs, (unsigned long)ftrace_stub);
}
EXPORT_SYMBOL_GPL(ftrace_override_function_with_return);
