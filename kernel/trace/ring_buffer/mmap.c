// SPDX-License-Identifier: GPL-2.0
/*
 * Mapping a lane into user space: a meta page padded to the size of a
 * sub-buffer, then every sub-buffer by id. A mapped lane keeps its pages,
 * so it cannot be resized or swapped, and splice copies from it.
 */
#include <linux/gfp.h>
#include <uapi/linux/trace_mmap.h>

#include "cpu_buffer.h"

static int get_mapping(struct ring_lane *lane)
{
	struct trace_buffer_meta *meta;

	if (!lane->mappings) {
		meta = (void *)get_zeroed_page(GFP_USER);
		if (!meta)
			return -ENOMEM;
		meta->meta_struct_len = sizeof(*meta);
		meta->subbuf_size = PAGE_SIZE << lane->store.order;
		meta->meta_page_size = meta->subbuf_size;
		meta->nr_subbufs = lane->store.count + 1;

		guard(ring_lane)(lane);
		lane->meta = meta;
		lane->mapped_first = lane->held - lane->store.subs;
		ring_update_meta(lane, 0);
	}
	lane->mappings++;
	return 0;
}

static void put_mapping(struct ring_lane *lane)
{
	struct trace_buffer_meta *meta = lane->meta;

	if (--lane->mappings)
		return;
	scoped_guard(ring_lane, lane)
		lane->meta = NULL;
	free_page((unsigned long)meta);
}

static struct page *nth_mapped_page(struct ring_lane *lane, unsigned long n, unsigned long address)
{
	unsigned long block = n >> lane->store.order;
	unsigned long within = n - (block << lane->store.order);
	struct ring_sub *sub;

	if (!block)
		return within ? ZERO_PAGE(address) : virt_to_page(lane->meta);
	sub = &lane->store.subs[ring_mapped_id(lane, block - 1)];
	return virt_to_page((void *)sub->page + within * PAGE_SIZE);
}

static int map_lane(struct ring_lane *lane, struct vm_area_struct *vma)
{
	unsigned long pages = (lane->store.count + 2UL) << lane->store.order;
	unsigned long n = vma->vm_pgoff;
	int err;

	if (!IS_ALIGNED(n, BIT(lane->store.order)) || n >= pages || vma_pages(vma) > pages - n)
		return -EINVAL;
	err = get_mapping(lane);
	if (err)
		return err;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE);
	for (unsigned long at = vma->vm_start; !err && at < vma->vm_end; at += PAGE_SIZE)
		err = vm_insert_page(vma, at, nth_mapped_page(lane, n++, at));
	if (err)
		put_mapping(lane);
	return err;
}

/* Fills @vma, which must be shared and read-only. Each mapping holds a pin on the ring. */
int ring_map(struct ring *ring, int cpu, struct vm_area_struct *vma)
{
	int err;

	if (vma->vm_flags & (VM_WRITE | VM_EXEC) || !(vma->vm_flags & VM_MAYSHARE))
		return -EPERM;
	if (!ring_has_cpu(ring, cpu))
		return -EINVAL;
	if (ring->persistent)
		return -ENODEV;

	guard(mutex)(&ring_shape_mutex);
	ring_pin(ring);
	err = map_lane(ring_cpu(ring, cpu)->lane, vma);
	if (err)
		ring_unpin(ring);
	return err;
}

/* A mapping was split or moved, and ring_unmap() will be called once more. */
void ring_map_dup(struct ring *ring, int cpu)
{
	guard(mutex)(&ring_shape_mutex);
	ring_pin(ring);
	ring_cpu(ring, cpu)->lane->mappings++;
}

void ring_unmap(struct ring *ring, int cpu)
{
	guard(mutex)(&ring_shape_mutex);
	put_mapping(ring_cpu(ring, cpu)->lane);
	ring_unpin(ring);
}

/* May sleep. */
bool ring_is_mapped(struct ring *ring)
{
	/* All other pins come and go under the mutex. */
	guard(mutex)(&ring_shape_mutex);
	return ring->pins;
}
