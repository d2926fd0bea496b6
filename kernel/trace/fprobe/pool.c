// SPDX-License-Identifier: GPL-2.0
/*
 * Growing pools of slots for pending function returns; see returns.h.
 *
 * A pool is a chain of parts. Each part is one of the host's fixed-size pools, and is as
 * large as all the earlier parts together. The first call that has to use the last part
 * requests another, so half of the slots are still free while it is allocated.
 *
 * A call may return long after its struct fprobe_ret was freed. So that memory is only
 * ever reused for another struct fprobe_ret, and a slot records the serial number of the
 * one that it was taken for.
 */
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "fprobe/host.h"
#include "fprobe/returns.h"
#include "lib/memory.h"
#include "lib/wake.h"

#define FIRST_SHARED_SLOTS	1024
#define FIRST_OWN_SLOTS		128
#define MAX_POOL_BYTES		SZ_64M

static struct workqueue_struct *grow_wq __ro_after_init;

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
	fprobe_ret_fn func;
	struct return_pool *pool;
	unsigned long __percpu *missed;
	struct fprobe_ret *next_free;
};

/* In memory, this follows the host's node. */
struct return_slot {
	struct fprobe_ret *ret;
	unsigned long serial;
	u64 data[];
};

static DEFINE_MUTEX(returns_lock);
static LIST_HEAD(pools);
static struct return_pool *shared_pool;
static struct fprobe_ret *free_rets;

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
	/* Pairs with the address dependency in fprobe_ret_get(): it sees part->nodes set. */
	smp_store_release(end, no_free_ptr(part));
	pool->slots += slots;
	return true;
}

static void grow_pools(struct work_struct *work)
{
	struct return_pool *pool;

	guard(mutex)(&returns_lock);
	list_for_each_entry(pool, &pools, link) {
		/* A pool at its size limit keeps @low set, and so makes no more requests. */
		if (!READ_ONCE(pool->low) || 2UL * pool->slots * pool->slot_size > MAX_POOL_BYTES)
			continue;
		/*
		 * Retry after a delay: with a probe on the allocator, an immediate retry
		 * could loop forever.
		 */
		if (pool_add(pool, pool->slots))
			WRITE_ONCE(pool->low, false);
		else
			queue_delayed_work(grow_wq, to_delayed_work(work), HZ / 10);
	}
}

static DECLARE_DELAYED_WORK(grow_work, grow_pools);

static void queue_grow_work(struct irq_work *work)
{
	mod_delayed_work(grow_wq, &grow_work, 0);
}

/* Unbound, because the CPU that hit the probe may be isolated or busy with a real-time task. */
static int __init fprobe_pool_init(void)
{
	grow_wq = alloc_workqueue("trace_returns", WQ_UNBOUND | WQ_HIGHPRI, 1);
	if (!grow_wq)
		panic("tracing: no memory for a workqueue");
	return 0;
}
early_initcall(fprobe_pool_init);

static DEFINE_IRQ_WORK(grow_irq_work, queue_grow_work);

static void pool_put(struct return_pool *pool)
{
	if (--pool->users)
		return;
	for (struct pool_part *part = pool->parts, *next; part; part = next) {
		next = part->next;
		nodes_close(part->nodes);
		kfree(part);
	}
	if (pool == shared_pool)
		shared_pool = NULL;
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
	if (shared_pool)
		shared_pool->users++;
	else
		shared_pool = pool_new(FPROBE_SHARED_BYTES, FIRST_SHARED_SLOTS, true);
	return shared_pool;
}

struct fprobe_ret *fprobe_ret_new(fprobe_ret_fn func, void *owner, size_t bytes,
				  unsigned int limit, unsigned long __percpu *missed)
{
	struct fprobe_ret *ret;

	guard(mutex)(&returns_lock);
	if (!free_rets)
		free_rets = kzalloc(sizeof(*ret), GFP_KERNEL);
	ret = free_rets;
	if (!ret || bytes > FPROBE_MAX_BYTES)
		return NULL;
	ret->pool = pool_get(bytes, limit);
	if (!ret->pool)
		return NULL;
	free_rets = ret->next_free;
	ret->func = func;
	ret->missed = missed;
	ret->serial++;
	/*
	 * Pairs with the acquire in call_ret_func(): it sees this owner only together
	 * with the new serial number and callback.
	 */
	smp_store_release(&ret->owner, owner);
	return ret;
}

void fprobe_ret_stop(struct fprobe_ret *ret)
{
	WRITE_ONCE(ret->owner, NULL);
}

void fprobe_ret_free(struct fprobe_ret *ret)
{
	if (!ret)
		return;
	guard(mutex)(&returns_lock);
	fprobe_ret_stop(ret);
	pool_put(ret->pool);
	ret->next_free = free_rets;
	free_rets = ret;
}

static __always_inline void *fill_slot(void *node, struct fprobe_ret *ret)
{
	struct return_slot *slot = node + NODE_SIZE;

	slot->ret = ret;
	slot->serial = ret->serial;
	return slot->data;
}

void *fprobe_ret_get(struct fprobe_ret *ret)
{
	struct return_pool *pool = ret->pool;
	void *node = NULL;

	for (struct pool_part *part = pool->parts, *next; part && !node; part = next) {
		next = READ_ONCE(part->next);
		if (!next && pool->grows && !READ_ONCE(pool->low) && can_wake()) {
			WRITE_ONCE(pool->low, true);
			irq_work_queue(&grow_irq_work);
		}
		node = node_try_get(part->nodes);
	}
	return node ? fill_slot(node, ret) : NULL;
}
NOKPROBE_SYMBOL(fprobe_ret_get);

static __always_inline void *node_of(void *data)
{
	return data - offsetof(struct return_slot, data) - NODE_SIZE;
}

void fprobe_ret_arm(void *data, struct pt_regs *regs, bool at_site)
{
	node_hook(node_of(data), regs, at_site);
}
NOKPROBE_SYMBOL(fprobe_ret_arm);

static noinline void hook_from_any_part(struct fprobe_ret *ret, unsigned long word, struct pt_regs *regs,
					bool at_site)
{
	unsigned long *data = fprobe_ret_get(ret);

	if (!data) {
		this_cpu_inc(*ret->missed);
		return;
	}
	*data = word;
	fprobe_ret_arm(data, regs, at_site);
}
NOKPROBE_SYMBOL(hook_from_any_part);

void fprobe_ret_hook(struct fprobe_ret *ret, unsigned long word, struct pt_regs *regs, bool at_site)
{
	/* A pool that grows has two parts from the start, so using the first requests nothing. */
	void *node = node_try_get(ret->pool->parts->nodes);

	if (unlikely(!node))
		return hook_from_any_part(ret, word, regs, at_site);
	*(unsigned long *)fill_slot(node, ret) = word;
	node_hook(node, regs, at_site);
}
NOKPROBE_SYMBOL(fprobe_ret_hook);

void fprobe_ret_put(void *data)
{
	node_recycle(node_of(data));
}
NOKPROBE_SYMBOL(fprobe_ret_put);

static nokprobe_inline void call_ret_func(void *node, unsigned long return_ip, struct pt_regs *regs)
{
	struct return_slot *slot = node + NODE_SIZE;
	/* Pairs with the release in fprobe_ret_new(): read @serial and @func after @owner. */
	void *owner = smp_load_acquire(&slot->ret->owner);

	if (owner && slot->serial == slot->ret->serial)
		slot->ret->func(owner, slot->data, return_ip, regs);
}
