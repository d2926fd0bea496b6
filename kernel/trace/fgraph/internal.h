/* SPDX-License-Identifier: GPL-2.0 */
/* Declarations that are private to fgraph. */
#ifndef _TRACE_FGRAPH_INTERNAL_H
#define _TRACE_FGRAPH_INTERNAL_H

#include <linux/mutex.h>
#include <linux/static_call.h>

#include "fgraph/quick.h"

static __always_inline void fgraph_count_overrun(struct fgraph_ops *gops)
{
	raw_atomic_inc(&current->trace_overrun);
	raw_atomic_long_inc(&gops->overruns);
}

/*
 * users.c. fgraph_lock protects fgraph_table, and everything that is set up on behalf of
 * its entries: the allocation of shadow stacks and annexes, and time accounting.
 */
extern struct mutex fgraph_lock;
extern struct fgraph_ops *fgraph_table[FGRAPH_MAX_OPS];

int fgraph_attach(struct fgraph_ops *gops);
void fgraph_detach(struct fgraph_ops *gops);
void fgraph_timed_changed(void);

/* These go straight to the callbacks if all users have the same, and otherwise to the first two. */
bool fgraph_enter_any(struct fgraph_ops *gops, struct fgraph_stack *stack,
		      struct fgraph_frame *frame, struct fgraph_frame *caller);
void fgraph_leave_any(struct fgraph_ops *gops, struct fgraph_stack *stack,
		      struct fgraph_frame *frame, unsigned long retval);
DECLARE_STATIC_CALL(fgraph_enter, fgraph_enter_any);
DECLARE_STATIC_CALL(fgraph_leave, fgraph_leave_any);

/* This goes to the ->quick_return of a user that has one. */
DECLARE_STATIC_CALL(fgraph_handle_return, fgraph_return);

/* tasks.c */
int fgraph_stacks_get(void);
void fgraph_stacks_put(void);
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

extern struct fgraph_overhead fgraph_overhead;

int fgraph_exclude_get(unsigned int exclude);
void fgraph_exclude_put(unsigned int exclude);

/* overhead_probe.c */
void fgraph_empty_func(void);

#endif /* _TRACE_FGRAPH_INTERNAL_H */
