/* SPDX-License-Identifier: GPL-2.0 */
/* Declarations that are private to fgraph. */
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

static __always_inline void fgraph_count_overrun(struct fgraph_ops *gops)
{
	raw_atomic_inc(&current->trace_overrun);
	raw_atomic_long_inc(&gops->overruns);
}

/*
 * users.c. fgraph_lock protects fgraph_table, and everything that is set up on behalf of
 * its entries: the allocation of shadow stacks and logs, and time accounting.
 */
extern struct mutex fgraph_lock;
extern struct fgraph_ops *fgraph_table[FGRAPH_MAX_OPS];

int fgraph_attach(struct fgraph_ops *gops);
void fgraph_detach(struct fgraph_ops *gops);

/* shadow_stack.c */
void fgraph_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		  struct ftrace_regs *fregs);

/* tasks.c */
int fgraph_stacks_get(void);
void fgraph_stacks_put(void);
int fgraph_logs_get(void);
void fgraph_logs_put(void);
void fgraph_stack_missed(void);

/* durations.c */

/**
 * struct fgraph_overhead - the overhead, in ns, that the handlers' clock readings miss
 * @entry: from the end of the entry handler to the start of the return handler
 * @exit: the rest of it, for a call whose return is hooked
 * @declined: all of it, for a call whose return is not hooked
 */
struct fgraph_overhead {
	u32 entry;
	u32 exit;
	u32 declined;
};

DECLARE_STATIC_KEY_FALSE(fgraph_timed);
extern struct fgraph_overhead fgraph_overhead;

int fgraph_exclude_get(unsigned int exclude);
void fgraph_exclude_put(unsigned int exclude);

/* overhead_probe.c */
void fgraph_empty_func(void);

#endif /* _TRACE_FGRAPH_INTERNAL_H */
