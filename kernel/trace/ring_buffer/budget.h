/* SPDX-License-Identifier: GPL-2.0 */
/* The memory budget that all readers of all ring buffers share. These functions may sleep. */
#ifndef _TRACE_RING_BUFFER_BUDGET_H
#define _TRACE_RING_BUFFER_BUDGET_H

#include <linux/list.h>
#include <linux/sizes.h>

/* The approximate maximum size of a loan. It covers a per-CPU buffer of the default size. */
#define RB_LOAN_BYTES	(2UL * SZ_1M)

/* Charges are for memory that a reader needs. Charging fails above rb_budget_limit(). */
bool rb_budget_charge(size_t bytes);
bool rb_budget_raise(size_t *charge, size_t bytes);	/* raises *@charge to @bytes */
void rb_budget_refund(size_t bytes);
size_t rb_budget_limit(void);

/* A loan is memory that a reader can do without. It may be reclaimed while it is not pinned. */
struct rb_loan {
	void *memory;
	size_t bytes;
	struct list_head link;
};

/*
 * rb_loan_take() and rb_loan_pin() return the memory, pinned, or NULL. With @may_reclaim,
 * other loans are reclaimed to make room.
 */
void *rb_loan_take(struct rb_loan *loan, size_t bytes, bool may_reclaim);
void *rb_loan_pin(struct rb_loan *loan);
void rb_loan_unpin(struct rb_loan *loan);
/* Frees a loan that is not pinned, unless it has been reclaimed already. */
void rb_loan_return(struct rb_loan *loan);

#endif /* _TRACE_RING_BUFFER_BUDGET_H */
