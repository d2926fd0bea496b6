// SPDX-License-Identifier: GPL-2.0
/* The hash tables in which BPF passes call sites and their trampolines. The owner locks them. */
#include <linux/hash.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "ftrace/ops/hash.h"

struct ftrace_hash *alloc_ftrace_hash(int bits)
{
	struct ftrace_hash *hash = kvzalloc(struct_size(hash, buckets, BIT(bits)), GFP_KERNEL);

	if (hash)
		hash->bits = bits;
	return hash;
}

/* Frees the entries too. */
void free_ftrace_hash(struct ftrace_hash *hash)
{
	struct ftrace_func_entry *entry;
	struct hlist_node *next;

	for (unsigned long bucket = 0; hash && bucket < BIT(hash->bits); bucket++)
		hlist_for_each_entry_safe(entry, next, &hash->buckets[bucket], hlist)
			kfree(entry);
	kvfree(hash);
}

/* Forgets the entries, which stay their owner's. */
void ftrace_hash_remove(struct ftrace_hash *hash)
{
	if (!hash)
		return;
	memset(hash->buckets, 0, flex_array_size(hash, buckets, BIT(hash->bits)));
	hash->count = 0;
}

void add_ftrace_hash_entry(struct ftrace_hash *hash, struct ftrace_func_entry *entry)
{
	hlist_add_head_rcu(&entry->hlist, &hash->buckets[hash_long(entry->ip, hash->bits)]);
	hash->count++;
}

struct ftrace_func_entry *add_ftrace_hash_entry_direct(struct ftrace_hash *hash, unsigned long ip,
						       unsigned long direct)
{
	struct ftrace_func_entry *entry = kmalloc(sizeof(*entry), GFP_KERNEL);

	if (entry) {
		*entry = (struct ftrace_func_entry){ .ip = ip, .direct = direct };
		add_ftrace_hash_entry(hash, entry);
	}
	return entry;
}

/* A callback may use this without a lock, if entries are freed by ftrace_defer_free(). */
struct ftrace_func_entry *ftrace_lookup_ip(struct ftrace_hash *hash, unsigned long ip)
{
	struct ftrace_func_entry *entry;

	if (!hash)
		return NULL;
	hlist_for_each_entry_rcu_notrace(entry, &hash->buckets[hash_long(ip, hash->bits)], hlist)
		if (entry->ip == ip)
			return entry;
	return NULL;
}
NOKPROBE_SYMBOL(ftrace_lookup_ip);

unsigned long ftrace_hash_count(struct ftrace_hash *hash)
{
	return hash ? hash->count : 0;
}
