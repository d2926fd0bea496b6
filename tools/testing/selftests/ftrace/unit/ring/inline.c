// SPDX-License-Identifier: GPL-2.0
/* The inline write path, in a file that is instrumented like the ring buffer's own. */
#include "books.h"

void *reserve_record(struct ring_buffer *rb, unsigned int size, unsigned int pc,
		     struct rb_reservation *res)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (reserve_fast && rb_fast_cpu_buffer(rb, &cpu_buffer) &&
	    rb_reserve_fast(cpu_buffer, size, res))
		return res->data;
	return rb_reserve(rb, size, pc, res);
}

void commit_record(struct rb_reservation *res)
{
	rb_commit(res);
}
