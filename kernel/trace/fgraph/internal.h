/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share. */
#ifndef _TRACE_FGRAPH_INTERNAL_H
#define _TRACE_FGRAPH_INTERNAL_H

#include <linux/jump_label.h>
#include <linux/mutex.h>

#include "fgraph/fgraph.h"

#define GRAPH_HOOKED	((unsigned long)return_to_handler)

static __always_inline struct graph_stack *graph_stack_of(struct task_struct *task)
{
	return (struct graph_stack *)READ_ONCE(task->ret_stack);
}

static __always_inline void graph_count_overrun(struct graph_user *user)
{
	raw_atomic_inc(&current->trace_overrun);
	raw_atomic_long_inc(&user->overruns);
}

/* users.c. The lock covers the table, and all else that follows from who is in it. */
extern struct mutex graph_lock;
extern struct graph_user *graph_users[GRAPH_MAX_USERS];

int graph_attach(struct graph_user *user);
void graph_detach(struct graph_user *user);

/* stack.c */
void graph_hook(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		struct ftrace_regs *fregs);

/* tasks.c */
int graph_stacks_get(void);
void graph_stacks_put(void);
int graph_logs_get(void);
void graph_logs_put(void);
void graph_stack_missed(void);

/* discount.c */

/**
 * struct graph_unseen - the part of a hook's cost that its own clock readings miss
 * @entry: from the end of an entry hook, over the call, to the start of its return hook
 * @exit: the rest of what a hooked call costs
 * @declined: all of it, for a call whose return is not hooked
 */
struct graph_unseen {
	u32 entry;
	u32 exit;
	u32 declined;
};

DECLARE_STATIC_KEY_FALSE(graph_hooks_timed);
extern struct graph_unseen graph_unseen;

int graph_discounts_get(unsigned int discounts);
void graph_discounts_put(unsigned int discounts);

/* probe.c */
void graph_probe(void);

#endif /* _TRACE_FGRAPH_INTERNAL_H */
