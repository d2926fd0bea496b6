/* SPDX-License-Identifier: GPL-2.0 */
/* Deferred freeing of memory that ftrace callbacks may still be reading. No lock is needed. */
#ifndef _TRACE_FTRACE_SITES_RETIRE_H
#define _TRACE_FTRACE_SITES_RETIRE_H

#include <linux/llist.h>

struct free_head {
	struct llist_node link;
	void (*free)(struct free_head *self);
};

void ftrace_synchronize(void);
void ftrace_defer_free(struct free_head *old, size_t bytes, void (*free)(struct free_head *self));

#endif /* _TRACE_FTRACE_SITES_RETIRE_H */
