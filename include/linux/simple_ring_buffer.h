/* SPDX-License-Identifier: GPL-2.0 */
/* The writer's side of a remote's buffer for one CPU; see kernel/trace/simple_ring_buffer.c. */
#ifndef _LINUX_SIMPLE_RING_BUFFER_H
#define _LINUX_SIMPLE_RING_BUFFER_H

#include <linux/ring_buffer.h>

/* The remote supplies an array of these, with an element for each of the buffer's pages. */
struct simple_buffer_page {
	struct rb_page *page;	/* the sub-buffer whose id is the index */
	u64 first;		/* how many records came before it */
	u64 records;
	u64 slot;		/* the slot whose number is the index */
};

enum { SIMPLE_RB_UNAVAILABLE, SIMPLE_RB_READY, SIMPLE_RB_WRITING };

/* It starts zeroed. Only @status is for the remote to read. */
struct simple_rb_per_cpu {
	u32 status;			/* SIMPLE_RB_* */
	u32 slots;
	struct simple_buffer_page *pages;
	struct trace_buffer_meta *meta;	/* NULL until the buffer is loaded */

	struct simple_buffer_page *tail;
	u64 tail_seq;
	u64 ts;				/* of the last record */
	u32 length;			/* of the tail's data, with the reserved record */

	u32 reader_id;
	u64 reader_seq;
};

/* The _mm forms are for a remote that has addresses of its own for the kernel's pages. */
int simple_ring_buffer_init(struct simple_rb_per_cpu *rb, struct simple_buffer_page *pages,
			    const struct ring_buffer_desc *desc);
int simple_ring_buffer_init_mm(struct simple_rb_per_cpu *rb, struct simple_buffer_page *pages,
			       const struct ring_buffer_desc *desc,
			       void *(*map)(unsigned long address), void (*unmap)(void *page));
void simple_ring_buffer_unload(struct simple_rb_per_cpu *rb);
void simple_ring_buffer_unload_mm(struct simple_rb_per_cpu *rb, void (*unmap)(void *page));

void *simple_ring_buffer_reserve(struct simple_rb_per_cpu *rb, unsigned long size, u64 ts);
void simple_ring_buffer_commit(struct simple_rb_per_cpu *rb);

int simple_ring_buffer_enable_tracing(struct simple_rb_per_cpu *rb, bool on);
int simple_ring_buffer_swap_reader_page(struct simple_rb_per_cpu *rb);
int simple_ring_buffer_reset(struct simple_rb_per_cpu *rb);

#endif /* _LINUX_SIMPLE_RING_BUFFER_H */
