// SPDX-License-Identifier: GPL-2.0
/* Allocations, which are counted and can be made to fail, and reading at any address. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "harness.h"

size_t __sanitizer_get_allocated_size(const void *memory);

struct kmem_cache {
	size_t size;
};

kmem_buckets kmalloc_caches[NR_KMALLOC_TYPES];
struct kmem_cache *radix_tree_node_cachep;
atomic_long_t _totalram_pages;
unsigned long readable[1024];
unsigned int allocations_left;
long blocks_in_use;
const char *being_written;

void *__kmalloc_noprof(size_t size, gfp_t flags)
{
	check(size <= SZ_16M, "an allocation of %zu bytes", size);
	if (!(flags & __GFP_NOFAIL) && allocations_left && !--allocations_left)
		return NULL;
	blocks_in_use++;
	return flags & __GFP_ZERO ? memset(malloc(size), 0, size) : malloc(size);
}

void kfree(const void *memory)
{
	blocks_in_use -= !!memory;
	free((void *)memory);
}

void kvfree(const void *memory) __alias(kfree);
void kfree_const(const void *memory) __alias(kfree);
void free_percpu(void *memory) __alias(kfree);

#define ALLOCATOR(name, parameters...) \
	void *name##_noprof(parameters) { return __kmalloc_noprof(size, flags); }

ALLOCATOR(__kmalloc_cache, struct kmem_cache *cache, gfp_t flags, size_t size)
ALLOCATOR(__kmalloc_node, size_t size, gfp_t flags, int node)
ALLOCATOR(__kmalloc_large, size_t size, gfp_t flags)
ALLOCATOR(__kmalloc_large_node, size_t size, gfp_t flags, int node)
ALLOCATOR(__kmalloc_node_track_caller, size_t size, gfp_t flags, int node, unsigned long caller)
ALLOCATOR(__kvmalloc_node, size_t size, gfp_t flags, int node)

void *pcpu_alloc_noprof(size_t size, size_t align, bool reserved, gfp_t flags)
{
	return kzalloc(size, flags);
}

void *krealloc_noprof(const void *old, size_t size, gfp_t flags)
{
	void *new = kmalloc(size, flags);

	if (new && old) {
		memcpy(new, old, min(size, __sanitizer_get_allocated_size(old)));
		kfree(old);
	}
	return new;
}

void *kvrealloc_noprof(const void *old, size_t size, gfp_t flags) __alias(krealloc_noprof);

struct kmem_cache *__kmem_cache_create_args(const char *name, unsigned int size,
					    struct kmem_cache_args *args, slab_flags_t flags)
{
	return kmemdup(&(struct kmem_cache){ size }, sizeof(struct kmem_cache), GFP_KERNEL);
}

void *kmem_cache_alloc_noprof(struct kmem_cache *cache, gfp_t flags)
{
	return kmalloc(cache->size, flags);
}

void kmem_cache_free(struct kmem_cache *cache, void *memory)
{
	kfree(memory);
}

/* Only xarrays use it. */
void *kmem_cache_alloc_lru_noprof(struct kmem_cache *cache, struct list_lru *lru, gfp_t flags)
{
	struct xa_node *node = kzalloc(sizeof(*node), flags);

	if (node)
		INIT_LIST_HEAD(&node->private_list);
	return node;
}

void radix_tree_node_rcu_free(struct rcu_head *head)
{
	kfree(container_of(head, struct xa_node, rcu_head));
}

long si_mem_available(void)
{
	return SZ_2M / PAGE_SIZE;
}

void *kmemdup_noprof(const void *from, size_t size, gfp_t flags)
{
	void *copy = kmalloc(size, flags);

	return copy ? memcpy(copy, from, size) : NULL;
}

char *kmemdup_nul(const char *text, size_t len, gfp_t flags)
{
	char *copy = kzalloc(len + 1, flags);

	return copy ? memcpy(copy, text, len) : NULL;
}

char *kstrndup(const char *text, size_t most, gfp_t flags)
{
	return text ? kmemdup_nul(text, strnlen(text, most), flags) : NULL;
}

char *kstrdup(const char *text, gfp_t flags)
{
	return kstrndup(text, INT_MAX, flags);
}

void *memdup_user_nul(const void __user *from, size_t len)
{
	return kmemdup_nul(from, len, GFP_KERNEL) ?: ERR_PTR(-ENOMEM);
}

static bool is_readable(const void *at)
{
	return (size_t)(at - (void *)readable) < sizeof(readable) ||
	       (size_t)(at - raw_cpu_read(trace_scratch.base)) < SCRATCH_SIZE ||
	       (size_t)(at - __builtin_frame_address(0)) < SZ_4K;
}

/* A probe may look at whatever is mapped. */
static noinline __attribute__((no_sanitize("address"))) char peek(const char *at)
{
	return *(const volatile char *)at;
}

long copy_from_kernel_nofault(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (!is_readable(from + i))
			return -EFAULT;
		((char *)to)[i] = peek(from + i);
	}
	return 0;
}

long strncpy_from_kernel_nofault(char *to, const void *from, long room)
{
	long size = 0;

	do {
		if (copy_from_kernel_nofault(to + size, from + size, 1))
			return -EFAULT;
	} while (to[size++] && size < room);
	to[size - 1] = '\0';
	return size;
}

long copy_from_user_nofault(void *to, const void *from, size_t size) __alias(copy_from_kernel_nofault);
long strncpy_from_user_nofault(char *to, const void *from, long room) __alias(strncpy_from_kernel_nofault);

long strncpy_from_user(char *to, const char __user *from, long room)
{
	long size = strncpy_from_kernel_nofault(to, from, room);

	return size < 0 ? size : size - 1;
}

unsigned long _copy_from_user(void *to, const void __user *from, unsigned long size)
{
	if (from != being_written)
		return copy_from_kernel_nofault(to, from, size) ? size : 0;
	memcpy(to, from, size);
	return 0;
}

/* Pointers, and then one string that is longer than any limit. */
void memory_boot(void)
{
	memset(readable, 'a', sizeof(readable) - 1);
	for (int i = 0; i < 128; i++)
		readable[i] = (unsigned long)&readable[i % 3 ? i + 1 : ARRAY_SIZE(readable) - 1 - 7 * i];
}
