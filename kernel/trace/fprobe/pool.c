// SPDX-License-Identifier: GPL-2.0
/*
 * A pool is a chain of the host's, each as large as all before it. Whoever has
 * to draw on the last asks for another, so half is left while that is made.
 *
 * A call may return long after its waiter has gone. So a waiter's memory is
 * only ever used for other waiters, and a slot notes the serial number of the
 * one that it was taken for.
 */
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "fprobe/host.h"
#include "fprobe/returns.h"
#include "lib/memory.h"
#include "lib/wake.h"

#define FIRST_COMMON_SLOTS	1024
#define FIRST_OWN_SLOTS		128
#define MAX_POOL_BYTES		SZ_64M

static struct workqueue_struct *growth_queue __ro_after_init;

struct pool_part {
	struct pool_part *next;
	void *nodes;
};

struct return_pool {
	struct pool_part *parts;
	unsigned int slot_size, slots;
	unsigned int users;
	bool grows, low;
	struct list_head link;
};

struct fprobe_ret {
	void *owner;			/* NULL once stopped */
	unsigned long serial;
	fprobe_ret_fn returned;
	struct return_pool *pool;
	struct fprobe_ret *next_spare;
};

/* Follows the host's node. */
struct return_slot {
	struct fprobe_ret *waiter;
	unsigned long serial;
	u64 data[];
};

static DEFINE_MUTEX(returns_lock);
static LIST_HEAD(pools);
static struct return_pool *common_pool;
static struct fprobe_ret *spare_waiters;

static bool pool_add(struct return_pool *pool, unsigned int slots)
{
	struct pool_part *part __free(kfree) = kzalloc(sizeof(*part), GFP_KERNEL);
	struct pool_part **end = &pool->parts;

	if (!part || !enough_memory(DIV_ROUND_UP((size_t)slots * pool->slot_size, PAGE_SIZE)))
		return false;
	part->nodes = nodes_open(pool->slot_size, slots);
	if (!part->nodes)
		return false;
	while (*end)
		end = &(*end)->next;
	/* Pairs with the address dependency in fprobe_ret_get(). */
	smp_store_release(end, no_free_ptr(part));
	pool->slots += slots;
	return true;
}

static void grow_pools(struct work_struct *work)
{
	struct return_pool *pool;

	guard(mutex)(&returns_lock);
	list_for_each_entry(pool, &pools, link) {
		/* A pool at its limit stays low, and so asks no more. */
		if (!READ_ONCE(pool->low) || 2UL * pool->slots * pool->slot_size > MAX_POOL_BYTES)
			continue;
		/* Failing again at once could take for ever, if a probe hears the allocator. */
		if (pool_add(pool, pool->slots))
			WRITE_ONCE(pool->low, false);
		else
			queue_delayed_work(growth_queue, to_delayed_work(work), HZ / 10);
	}
}

static DECLARE_DELAYED_WORK(growth, grow_pools);

static void start_growth(struct irq_work *work)
{
	mod_delayed_work(growth_queue, &growth, 0);
}

/* Not bound: the CPU of the hit may be isolated, or held by a real-time task. */
static int __init make_growth_queue(void)
{
	growth_queue = alloc_workqueue("trace_returns", WQ_UNBOUND | WQ_HIGHPRI, 1);
	if (!growth_queue)
		panic("tracing: no memory for a workqueue");
	return 0;
}
early_initcall(make_growth_queue);

static DEFINE_IRQ_WORK(growth_request, start_growth);

static void pool_put(struct return_pool *pool)
{
	if (--pool->users)
		return;
	for (struct pool_part *part = pool->parts, *next; part; part = next) {
		next = part->next;
		nodes_close(part->nodes);
		kfree(part);
	}
	if (pool == common_pool)
		common_pool = NULL;
	list_del(&pool->link);
	kfree(pool);
}

static struct return_pool *pool_new(size_t bytes, unsigned int slots, bool grows)
{
	struct return_pool *pool = kzalloc(sizeof(*pool), GFP_KERNEL);

	if (!pool)
		return NULL;
	pool->slot_size = NODE_SIZE + sizeof(struct return_slot) + ALIGN(bytes, 8);
	pool->grows = grows;
	pool->users = 1;
	list_add(&pool->link, &pools);
	if (pool_add(pool, slots) && (!grows || pool_add(pool, slots)))
		return pool;
	pool_put(pool);
	return NULL;
}

static struct return_pool *pool_get(size_t bytes, unsigned int limit)
{
	if (limit || bytes > FPROBE_SHARED_BYTES)
		return pool_new(bytes, limit ?: FIRST_OWN_SLOTS, !limit);
	if (common_pool)
		common_pool->users++;
	else
		common_pool = pool_new(FPROBE_SHARED_BYTES, FIRST_COMMON_SLOTS, true);
	return common_pool;
}

struct fprobe_ret *fprobe_ret_new(fprobe_ret_fn returned, void *owner, size_t bytes,
				  unsigned int limit)
{
	struct fprobe_ret *waiter;

	guard(mutex)(&returns_lock);
	if (!spare_waiters)
		spare_waiters = kzalloc(sizeof(*waiter), GFP_KERNEL);
	waiter = spare_waiters;
	if (!waiter || bytes > FPROBE_MAX_BYTES)
		return NULL;
	waiter->pool = pool_get(bytes, limit);
	if (!waiter->pool)
		return NULL;
	spare_waiters = waiter->next_spare;
	waiter->returned = returned;
	waiter->serial++;
	/* Pairs with node_returned(): who sees this owner sees its serial number. */
	smp_store_release(&waiter->owner, owner);
	return waiter;
}

void fprobe_ret_stop(struct fprobe_ret *waiter)
{
	WRITE_ONCE(waiter->owner, NULL);
}

void fprobe_ret_free(struct fprobe_ret *waiter)
{
	if (!waiter)
		return;
	guard(mutex)(&returns_lock);
	fprobe_ret_stop(waiter);
	pool_put(waiter->pool);
	waiter->next_spare = spare_waiters;
	spare_waiters = waiter;
}

void *fprobe_ret_get(struct fprobe_ret *waiter)
{
	struct return_pool *pool = waiter->pool;
	struct return_slot *slot;
	void *node = NULL;

	for (struct pool_part *part = pool->parts, *next; part && !node; part = next) {
		next = READ_ONCE(part->next);
		if (!next && pool->grows && !READ_ONCE(pool->low) && can_wake()) {
			WRITE_ONCE(pool->low, true);
			irq_work_queue(&growth_request);
		}
		node = node_take(part->nodes);
	}
	if (!node)
		return NULL;
	slot = node + NODE_SIZE;
	slot->waiter = waiter;
	slot->serial = waiter->serial;
	return slot->data;
}
NOKPROBE_SYMBOL(fprobe_ret_get);

static __always_inline void *node_of(void *data)
{
	return data - offsetof(struct return_slot, data) - NODE_SIZE;
}

void fprobe_ret_arm(void *data, struct pt_regs *regs, bool at_site)
{
	node_divert(node_of(data), regs, at_site);
}
NOKPROBE_SYMBOL(fprobe_ret_arm);

void fprobe_ret_put(void *data)
{
	node_give_back(node_of(data));
}
NOKPROBE_SYMBOL(fprobe_ret_put);

static nokprobe_inline void node_returned(void *node, unsigned long return_ip, struct pt_regs *regs)
{
	struct return_slot *slot = node + NODE_SIZE;
	/* Pairs with fprobe_ret_new(). */
	void *owner = smp_load_acquire(&slot->waiter->owner);

	if (owner && slot->serial == slot->waiter->serial)
		slot->waiter->returned(owner, slot->data, return_ip, regs);
}
