// SPDX-License-Identifier: GPL-2.0
/*
 * Mapping a per-CPU buffer into user space: a meta page padded to the size of a sub-buffer,
 * then all sub-buffers in order of id. A mapped buffer must keep its pages, so it cannot be
 * resized or swapped, and splice() copies from it.
 */
#include <linux/gfp.h>
#include <uapi/linux/trace_mmap.h>

#include "cpu_buffer.h"

static int get_mapping(struct rb_cpu_buffer *cpu_buffer)
{
	struct trace_buffer_meta *meta;

	if (!cpu_buffer->mappings) {
		meta = (void *)get_zeroed_page(GFP_USER);
		if (!meta)
			return -ENOMEM;
		meta->meta_struct_len = sizeof(*meta);
		meta->subbuf_size = PAGE_SIZE << cpu_buffer->store.order;
		meta->meta_page_size = meta->subbuf_size;
		meta->nr_subbufs = cpu_buffer->store.count + 1;

		guard(rb_cpu_buffer)(cpu_buffer);
		cpu_buffer->meta = meta;
		cpu_buffer->mapped_first = cpu_buffer->reader_page - cpu_buffer->store.subbufs;
		rb_update_meta(cpu_buffer, 0);
	}
	cpu_buffer->mappings++;
	return 0;
}

static void put_mapping(struct rb_cpu_buffer *cpu_buffer)
{
	struct trace_buffer_meta *meta = cpu_buffer->meta;

	if (--cpu_buffer->mappings)
		return;
	scoped_guard(rb_cpu_buffer, cpu_buffer)
		cpu_buffer->meta = NULL;
	free_page((unsigned long)meta);
}

static struct page *mapped_page(struct rb_cpu_buffer *cpu_buffer, unsigned long n, unsigned long addr)
{
	unsigned long block = n >> cpu_buffer->store.order;
	unsigned long within = n - (block << cpu_buffer->store.order);
	struct rb_subbuf *subbuf;

	if (!block)
		return within ? ZERO_PAGE(addr) : virt_to_page(cpu_buffer->meta);
	subbuf = &cpu_buffer->store.subbufs[rb_mapped_id(cpu_buffer, block - 1)];
	return virt_to_page((void *)subbuf->page + within * PAGE_SIZE);
}

static int map_cpu_buffer(struct rb_cpu_buffer *cpu_buffer, struct vm_area_struct *vma)
{
	unsigned long pages = (cpu_buffer->store.count + 2UL) << cpu_buffer->store.order;
	unsigned long n = vma->vm_pgoff;
	int err;

	if (!IS_ALIGNED(n, BIT(cpu_buffer->store.order)) || n >= pages || vma_pages(vma) > pages - n)
		return -EINVAL;
	err = get_mapping(cpu_buffer);
	if (err)
		return err;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE);
	for (unsigned long at = vma->vm_start; !err && at < vma->vm_end; at += PAGE_SIZE)
		err = vm_insert_page(vma, at, mapped_page(cpu_buffer, n++, at));
	if (err)
		put_mapping(cpu_buffer);
	return err;
}

/* Fills @vma, which must be shared and read-only. Each mapping pins the ring buffer. */
int rb_mmap(struct ring_buffer *rb, int cpu, struct vm_area_struct *vma)
{
	int err;

	if (vma->vm_flags & (VM_WRITE | VM_EXEC) || !(vma->vm_flags & VM_MAYSHARE))
		return -EPERM;
	if (!rb_has_cpu(rb, cpu))
		return -EINVAL;
	if (rb->persistent)
		return -ENODEV;

	guard(mutex)(&rb_resize_mutex);
	rb_pin(rb);
	err = map_cpu_buffer(rb_cpu(rb, cpu)->cpu_buffer, vma);
	if (err)
		rb_unpin(rb);
	return err;
}

/* A mapping was split or moved, and rb_munmap() will be called once more. */
void rb_mmap_dup(struct ring_buffer *rb, int cpu)
{
	guard(mutex)(&rb_resize_mutex);
	rb_pin(rb);
	rb_cpu(rb, cpu)->cpu_buffer->mappings++;
}

void rb_munmap(struct ring_buffer *rb, int cpu)
{
	guard(mutex)(&rb_resize_mutex);
	put_mapping(rb_cpu(rb, cpu)->cpu_buffer);
	rb_unpin(rb);
}

/* May sleep. */
bool rb_is_mapped(struct ring_buffer *rb)
{
	/* Every pin other than a mapping's is taken and dropped with the mutex held. */
	guard(mutex)(&rb_resize_mutex);
	return rb->pins;
}
