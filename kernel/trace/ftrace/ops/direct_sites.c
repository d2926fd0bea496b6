// SPDX-License-Identifier: GPL-2.0
/*
 * A direct call with its own trampoline at each site. BPF keeps all its trampolines in one
 * such ops, and so attaches a program to many functions with one round of patching.
 *
 * The ops has no ->direct_call. Its filter has exactly the sites of the table below, and it
 * is registered while there are any.
 */
#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "ftrace/ops/hash.h"
#include "ftrace/ops/internal.h"

#define TABLE_BITS 12

struct direct_site {
	struct ftrace_func_entry entry;
	struct direct_share share;
	struct free_head free_head;
};

static struct ftrace_hash *table;

static struct direct_site *site_of(struct ftrace_func_entry *entry)
{
	return entry ? container_of(entry, struct direct_site, entry) : NULL;
}

/* Any context. Returns 0 if the site has just lost its trampoline. */
unsigned long ftrace_direct_site_target(unsigned long ip)
{
	struct ftrace_func_entry *entry = ftrace_lookup_ip(READ_ONCE(table), ip);

	return entry ? READ_ONCE(entry->direct) : 0;
}
NOKPROBE_SYMBOL(ftrace_direct_site_target);

/* Find a site in @filter whose owner has not agreed to share it with an IPMODIFY ops. */
struct direct_share *ftrace_direct_site_unshared(const struct ftrace_filter *filter)
{
	struct ftrace_func_entry *entry;
	unsigned long bucket;

	for_each_hash_entry(entry, table, bucket)
		if (list_empty(&site_of(entry)->share.agreed) && ftrace_filter_has(filter, entry->ip, false))
			return &site_of(entry)->share;
	return NULL;
}

static int compare_ips(const void *a, const void *b)
{
	return cmp_int(*(const unsigned long *)a, *(const unsigned long *)b);
}

/* Filters are edited and text is patched fastest in the order of addresses. */
static unsigned long *sorted_ips(struct ftrace_hash *hash, gfp_t gfp)
{
	unsigned long *ips = kvmalloc_array(hash->count, sizeof(*ips), gfp), bucket, count = 0;
	struct ftrace_func_entry *entry;

	if (!ips)
		return NULL;
	for_each_hash_entry(entry, hash, bucket)
		ips[count++] = entry->ip;
	sort(ips, count, sizeof(*ips), compare_ips, NULL);
	return ips;
}

static void free_site(struct free_head *free_head)
{
	kfree(container_of(free_head, struct direct_site, free_head));
}

static void remove_sites(const unsigned long *ips, unsigned long count)
{
	while (count--) {
		struct direct_site *site = site_of(ftrace_lookup_ip(table, ips[count]));

		hlist_del_rcu(&site->entry.hlist);
		table->count--;
		list_del(&site->share.agreed);
		ftrace_defer_free(&site->free_head, sizeof(*site), free_site);
	}
}

static int add_site(struct ftrace_ops *ops, const struct ftrace_func_entry *wanted)
{
	struct direct_site *site __free(kfree) = kzalloc(sizeof(*site), GFP_KERNEL);
	int err;

	if (!site)
		return -ENOMEM;
	if (ftrace_lookup_ip(table, wanted->ip))
		return -EBUSY;
	site->entry = (struct ftrace_func_entry){ .ip = wanted->ip, .direct = wanted->direct };
	ftrace_direct_share_init(&site->share, ops, wanted->ip);
	err = ftrace_direct_share_self(&site->share);
	if (!err)
		add_ftrace_hash_entry(table, &no_free_ptr(site)->entry);
	return err;
}

/* Whether every site of @hash is one of @ops. */
static bool has_sites(struct ftrace_ops *ops, struct ftrace_hash *hash)
{
	struct ftrace_func_entry *entry;
	unsigned long bucket;

	for_each_hash_entry(entry, hash, bucket) {
		struct direct_site *site = site_of(ftrace_lookup_ip(table, entry->ip));

		if (!site || site->share.ops != ops)
			return false;
	}
	return hash->count;
}

/**
 * update_ftrace_direct_add - give each of some sites a trampoline
 * @ops: the one ops that has a trampoline for each site
 * @hash: the sites and their trampolines; it stays the caller's
 *
 * Context: Process context. May sleep.
 * Return: 0, or an error as from register_ftrace_direct(), with nothing changed.
 */
int update_ftrace_direct_add(struct ftrace_ops *ops, struct ftrace_hash *hash)
{
	unsigned long *ips __free(kvfree) = hash->count ? sorted_ips(hash, GFP_KERNEL) : NULL;
	unsigned long added = 0;
	int err = 0;

	guard(mutex)(&ftrace_direct_lock);
	guard(mutex)(&ftrace_lock);
	if (!hash->count || ops->direct_call || (!ops->cb && ftrace_hash_count(table)))
		return -EINVAL;
	if (!table) {
		/* Pairs with the address dependency in ftrace_direct_site_target(). */
		smp_store_release(&table, alloc_ftrace_hash(TABLE_BITS));
	}
	if (!ips || !table)
		return -ENOMEM;

	while (added < hash->count && !(err = add_site(ops, ftrace_lookup_ip(hash, ips[added]))))
		added++;
	err = err ?: ftrace_filter_edit_ips(ops, ips, added, false, !ops->cb);
	if (!err && !ops->cb)
		err = ftrace_direct_register(ops, 0);
	if (err)
		remove_sites(ips, added);
	return err;
}

/**
 * update_ftrace_direct_del - take the trampolines from some sites
 * @ops: as given to update_ftrace_direct_add()
 * @hash: the sites
 *
 * A trampoline may still be entered until an RCU Tasks grace period has passed.
 *
 * Context: Process context. May sleep.
 * Return: 0, or -EINVAL if a site has no trampoline of @ops.
 */
int update_ftrace_direct_del(struct ftrace_ops *ops, struct ftrace_hash *hash)
{
	unsigned long *ips __free(kvfree) = sorted_ips(hash, GFP_KERNEL | __GFP_NOFAIL);
	int err;

	guard(mutex)(&ftrace_direct_lock);
	guard(mutex)(&ftrace_lock);
	if (!has_sites(ops, hash))
		return -EINVAL;
	if (hash->count < table->count) {
		err = ftrace_filter_edit_ips(ops, ips, hash->count, true, false);
	} else {
		ftrace_unregister_locked(ops);
		ftrace_direct_reset(ops);
		err = ftrace_filter_edit_ips(ops, NULL, 0, false, true);
	}
	if (!err)
		remove_sites(ips, hash->count);
	return err;
}

static int modify_sites(struct ftrace_ops *ops, struct ftrace_hash *hash, bool ask)
{
	unsigned long *ips __free(kvfree) = sorted_ips(hash, GFP_KERNEL | __GFP_NOFAIL);

	lockdep_assert_held(&ftrace_direct_lock);
	guard(mutex)(&ftrace_lock);
	if (!has_sites(ops, hash))
		return -EINVAL;
	for (unsigned long i = 0; ask && i < hash->count; i++) {
		int err = ftrace_direct_share_self(&site_of(ftrace_lookup_ip(table, ips[i]))->share);

		if (err)
			return err;
	}
	arch_ftrace_publish();
	for (unsigned long i = 0; i < hash->count; i++) {
		WRITE_ONCE(ftrace_lookup_ip(table, ips[i])->direct, ftrace_lookup_ip(hash, ips[i])->direct);
		ftrace_route_site(ips[i]);
	}
	ftrace_routes_finish();
	return 0;
}

/**
 * update_ftrace_direct_mod - replace the trampolines of some sites
 * @ops: as given to update_ftrace_direct_add()
 * @hash: the sites and their new trampolines
 * @lock: false when called from ->ops_func, for one of the two _PEER commands
 *
 * Every call goes to exactly one of a site's two trampolines.
 *
 * Context: Process context. May sleep.
 * Return: 0, -EINVAL if a site has no trampoline of @ops, or an error from ->ops_func.
 */
int update_ftrace_direct_mod(struct ftrace_ops *ops, struct ftrace_hash *hash, bool lock)
{
	if (!lock)
		return modify_sites(ops, hash, false);
	guard(mutex)(&ftrace_direct_lock);
	return modify_sites(ops, hash, true);
}
