/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share. */
#ifndef _TRACE_FGRAPH_INTERNAL_H
#define _TRACE_FGRAPH_INTERNAL_H

#include <linux/jump_label.h>
#include <linux/mutex.h>

#include "fgraph/fgraph.h"

#define FGRAPH_RET_ADDR	((unsigned long)return_to_handler)

static __always_inline struct fgraph_stack *fgraph_stack_of(struct task_struct *task)
{
	return (struct fgraph_stack *)READ_ONCE(task->ret_stack);
}

static __always_inline void fgraph_count_overrun(struct fgraph_ops *user)
{
	raw_atomic_inc(&current->trace_overrun);
	raw_atomic_long_inc(&user->overruns);
}

/* users.c. The lock covers the table, and all else that follows from who is in it. */
extern struct mutex fgraph_lock;
extern struct fgraph_ops *fgraph_table[FGRAPH_MAX_OPS];

int fgraph_attach(struct fgraph_ops *user);
void fgraph_detach(struct fgraph_ops *user);

/* stack.c */
void fgraph_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		  struct ftrace_regs *fregs);

/* tasks.c */
int fgraph_stacks_get(void);
void fgraph_stacks_put(void);
int fgraph_logs_get(void);
void fgraph_logs_put(void);
void fgraph_stack_missed(void);

/* discount.c */

/**
 * struct fgraph_overhead - the part of a hook's cost that its own clock readings miss
 * @entry: from the end of an entry hook, over the call, to the start of its return hook
 * @exit: the rest of what a hooked call costs
 * @declined: all of it, for a call whose return is not hooked
 */
struct fgraph_overhead {
	u32 entry;
	u32 exit;
	u32 declined;
};

DECLARE_STATIC_KEY_FALSE(fgraph_timed);
extern struct fgraph_overhead fgraph_overhead;

int fgraph_exclude_get(unsigned int discounts);
void fgraph_exclude_put(unsigned int discounts);

/* probe.c */
void fgraph_empty_func(void);

#endif /* _TRACE_FGRAPH_INTERNAL_H */
