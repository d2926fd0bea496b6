/* SPDX-License-Identifier: GPL-2.0 */
/* The one budget of memory that all readers of all rings share. These may sleep. */
#ifndef _TRACE_RING_BUFFER_BUDGET_H
#define _TRACE_RING_BUFFER_BUDGET_H

#include <linux/list.h>
#include <linux/sizes.h>

/* A loan need never be much larger. That is enough for a lane of the default size. */
#define RING_LOAN_BYTES	(2UL * SZ_1M)

/* What a reader cannot do without. False if the readers have had their share. */
bool ring_budget_charge(size_t bytes);
bool ring_budget_raise(size_t *charge, size_t bytes);	/* to at least @bytes */
void ring_budget_refund(size_t bytes);
size_t ring_budget_charge_limit(void);

/* Memory that a reader can do without. It may be recalled whenever it is not pinned. */
struct ring_loan {
	void *memory;
	size_t bytes;
	struct list_head link;
};

/* These two return the memory, pinned, or NULL. A @pressing loan may recall others. */
void *ring_loan_take(struct ring_loan *loan, size_t bytes, bool pressing);
void *ring_loan_pin(struct ring_loan *loan);
void ring_loan_unpin(struct ring_loan *loan);
/* For one that is not pinned. It may have been recalled. */
void ring_loan_return(struct ring_loan *loan);

#endif /* _TRACE_RING_BUFFER_BUDGET_H */
