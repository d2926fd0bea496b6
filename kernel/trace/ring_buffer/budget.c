// SPDX-License-Identifier: GPL-2.0
/*
 * The readers' memory budget.
 *
 * Read permission is enough to open a trace file any number of times, so all readers share
 * one budget. The memory that they need is charged to it, and the remainder is lent out for
 * copies of sub-buffers. To make room, the least recently used loans are reclaimed, so
 * files that are only held open take no memory from one that is being read.
 */
#include <linux/cleanup.h>
#include <linux/mutex.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "budget.h"
#include "cpu_buffer.h"

static DEFINE_MUTEX(budget_mutex);
static LIST_HEAD(unpinned);	/* loans, least recently used first */
static size_t charged, lent;

size_t rb_budget_limit(void)
{
	return 16UL * SZ_1M + rb_known_cpus() * RB_LOAN_BYTES;
}

/* The margin above the limit lets one reader borrow for every CPU, however much is charged. */
static bool budget_fits(size_t bytes)
{
	return charged + lent + bytes <=
	       rb_budget_limit() + rb_known_cpus() * RB_LOAN_BYTES;
}

static void reclaim_loan(struct rb_loan *loan)
{
	list_del(&loan->link);
	vfree(loan->memory);
	loan->memory = NULL;
	lent -= loan->bytes;
}

static bool reclaim_oldest(void)
{
	if (list_empty(&unpinned))
		return false;
	reclaim_loan(list_first_entry(&unpinned, struct rb_loan, link));
	return true;
}

bool rb_budget_charge(size_t bytes)
{
	guard(mutex)(&budget_mutex);
	if (charged + bytes > rb_budget_limit())
		return false;
	while (!budget_fits(bytes) && reclaim_oldest())
		;
	charged += bytes;
	return true;
}

bool rb_budget_raise(size_t *charge, size_t bytes)
{
	if (bytes <= *charge)
		return true;
	if (!rb_budget_charge(bytes - *charge))
		return false;
	*charge = bytes;
	return true;
}

void rb_budget_refund(size_t bytes)
{
	guard(mutex)(&budget_mutex);
	charged -= bytes;
}

static bool account_loan(size_t bytes, bool may_reclaim)
{
	guard(mutex)(&budget_mutex);
	while (!budget_fits(bytes) || !enough_memory(DIV_ROUND_UP(bytes, PAGE_SIZE))) {
		if (!may_reclaim || !reclaim_oldest())
			return false;
	}
	lent += bytes;
	return true;
}

void *rb_loan_take(struct rb_loan *loan, size_t bytes, bool may_reclaim)
{
	if (!account_loan(bytes, may_reclaim))
		return NULL;
	loan->bytes = bytes;
	/* kvmalloc() could round the size up to nearly twice as much. */
	loan->memory = __vmalloc(bytes, GFP_KERNEL | __GFP_NOWARN);
	if (!loan->memory) {
		guard(mutex)(&budget_mutex);
		lent -= bytes;
	}
	return loan->memory;
}

void *rb_loan_pin(struct rb_loan *loan)
{
	guard(mutex)(&budget_mutex);
	if (loan->memory)
		list_del(&loan->link);
	return loan->memory;
}

void rb_loan_unpin(struct rb_loan *loan)
{
	guard(mutex)(&budget_mutex);
	list_add_tail(&loan->link, &unpinned);
}

void rb_loan_return(struct rb_loan *loan)
{
	guard(mutex)(&budget_mutex);
	if (loan->memory)
		reclaim_loan(loan);
}
