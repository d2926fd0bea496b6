// SPDX-License-Identifier: GPL-2.0
/*
 * Read access is enough to open a ring any number of times, so its readers share one
 * budget. What they need is charged to it, and the rest is lent out for copies of
 * sub-buffers. Room is made by recalling the loans that have lain unused the longest,
 * so files that are merely held open take nothing from one that is being read.
 */
#include <linux/cleanup.h>
#include <linux/mutex.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "budget.h"
#include "cpu_buffer.h"

static DEFINE_MUTEX(budget_mutex);
static LIST_HEAD(unpinned);	/* the one used last comes last */
static size_t charged, lent;

size_t rb_budget_limit(void)
{
	return 16UL * SZ_1M + rb_known_cpus() * RB_LOAN_BYTES;
}

/* Whatever is charged, one reader can still borrow for every CPU. */
static bool fits(size_t bytes)
{
	return charged + lent + bytes <=
	       rb_budget_limit() + rb_known_cpus() * RB_LOAN_BYTES;
}

static void recall(struct rb_loan *loan)
{
	list_del(&loan->link);
	vfree(loan->memory);
	loan->memory = NULL;
	lent -= loan->bytes;
}

static bool recall_oldest(void)
{
	if (list_empty(&unpinned))
		return false;
	recall(list_first_entry(&unpinned, struct rb_loan, link));
	return true;
}

bool rb_budget_charge(size_t bytes)
{
	guard(mutex)(&budget_mutex);
	if (charged + bytes > rb_budget_limit())
		return false;
	while (!fits(bytes) && recall_oldest())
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

static bool grant(size_t bytes, bool pressing)
{
	guard(mutex)(&budget_mutex);
	while (!fits(bytes) || !enough_memory(DIV_ROUND_UP(bytes, PAGE_SIZE))) {
		if (!pressing || !recall_oldest())
			return false;
	}
	lent += bytes;
	return true;
}

void *rb_loan_take(struct rb_loan *loan, size_t bytes, bool pressing)
{
	if (!grant(bytes, pressing))
		return NULL;
	loan->bytes = bytes;
	/* Not kvmalloc(), which may take nearly twice as much. */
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
		recall(loan);
}
