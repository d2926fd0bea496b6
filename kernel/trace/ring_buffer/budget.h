/* SPDX-License-Identifier: GPL-2.0 */
/* The one budget of memory that all readers of all rings share. These may sleep. */
#ifndef _TRACE_RING_BUFFER_BUDGET_H
#define _TRACE_RING_BUFFER_BUDGET_H

#include <linux/list.h>
#include <linux/sizes.h>

/* A loan need never be much larger. That is enough for a lane of the default size. */
#define RB_LOAN_BYTES	(2UL * SZ_1M)

/* What a reader cannot do without. False if the readers have had their share. */
bool rb_budget_charge(size_t bytes);
bool rb_budget_raise(size_t *charge, size_t bytes);	/* to at least @bytes */
void rb_budget_refund(size_t bytes);
size_t rb_budget_limit(void);

/* Memory that a reader can do without. It may be recalled whenever it is not pinned. */
struct rb_loan {
	void *memory;
	size_t bytes;
	struct list_head link;
};

/* These two return the memory, pinned, or NULL. A @pressing loan may recall others. */
void *rb_loan_take(struct rb_loan *loan, size_t bytes, bool pressing);
void *rb_loan_pin(struct rb_loan *loan);
void rb_loan_unpin(struct rb_loan *loan);
/* For one that is not pinned. It may have been recalled. */
void rb_loan_return(struct rb_loan *loan);

#endif /* _TRACE_RING_BUFFER_BUDGET_H */
