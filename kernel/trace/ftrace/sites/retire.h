/* SPDX-License-Identifier: GPL-2.0 */
/* Freeing what a callback may still be using. No lock is needed. */
#ifndef _TRACE_FTRACE_SITES_RETIRE_H
#define _TRACE_FTRACE_SITES_RETIRE_H

#include <linux/llist.h>

struct retiree {
	struct llist_node link;
	void (*free)(struct retiree *self);
};

void sites_synchronize(void);
void sites_retire(struct retiree *old, size_t bytes, void (*free)(struct retiree *self));

#endif /* _TRACE_FTRACE_SITES_RETIRE_H */
