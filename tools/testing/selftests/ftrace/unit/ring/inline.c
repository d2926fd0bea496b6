// SPDX-License-Identifier: GPL-2.0
/* The inline writer, in a file that is instrumented as the ring's own are. */
#include "books.h"

void *claim_record(struct ring_buffer *rb, unsigned int size, unsigned int pc, struct rb_reservation *res)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (quick_claims && rb_fast_cpu_buffer(rb, &cpu_buffer) && rb_reserve_fast(cpu_buffer, size, res))
		return res->data;
	return rb_reserve(rb, size, pc, res);
}

void publish_record(struct rb_reservation *res)
{
	rb_commit(res);
}
