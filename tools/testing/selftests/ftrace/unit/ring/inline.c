// SPDX-License-Identifier: GPL-2.0
/* The inline write path, in a file that is instrumented like the ring buffer's own. */
#include "books.h"

/* In place of rb_reservation.next_tail, whose @size then has the offset after the record. */
#define RESERVED_FAST U64_MAX

void *reserve_record(struct ring_buffer *rb, unsigned int size, unsigned int pc, bool keep,
		     struct rb_reservation *res)
{
	static const enum rb_fast_clock clocks[] = {
		[BY_LINE] = RB_BY_LINE, [BY_CALL] = RB_BY_CALL, [BY_CLOCK] = RB_BY_CLOCK,
		[BY_GLOBAL] = RB_BY_GLOBAL,
	};
	unsigned long padded = rb_padded_size(size);
	struct rb_fast_reservation fast;
	u32 end;
	bool found = reserve_fast == BY_CLOCK ? rb_clocked_cpu_buffer(rb, padded, &res->cpu_buffer) :
		     reserve_fast && keep && rb_fast_cpu_buffer(rb->cpus, &res->cpu_buffer);

	if (!found || !rb_reserve_fast(res->cpu_buffer, padded, clocks[reserve_fast], &end, &fast))
		return rb_reserve(rb, size, pc, res);
	*res = (struct rb_reservation){ fast.ts, res->cpu_buffer, RESERVED_FAST, fast.data, end };
	return res->data;
}

void commit_record(struct rb_reservation *res)
{
	if (res->next_tail == RESERVED_FAST)
		rb_commit_fast(res->cpu_buffer, res->size);
	else
		rb_commit(res);
}

void discard_record(struct rb_reservation *res, unsigned int size)
{
	if (res->next_tail == RESERVED_FAST)
		rb_discard_fast(res->cpu_buffer, res->size, res->data, rb_padded_size(size));
	else
		rb_discard(res);
}
