/* SPDX-License-Identifier: GPL-2.0 */
/* What api.c and api_read.c share to implement <linux/ring_buffer.h>. */
#ifndef _TRACE_RING_BUFFER_API_H
#define _TRACE_RING_BUFFER_API_H

#include <linux/ring_buffer.h>

#include "ring_buffer.h"

struct trace_buffer {
	struct ring_buffer *rb;
	struct reservation_stack __percpu *stack;
};

static inline bool is_cpu_or_all(struct trace_buffer *buf, int cpu)
{
	return cpu == RB_ALL_CPUS || rb_has_cpu(buf->rb, cpu);
}

/* The header of the record whose data is at @data. */
static __always_inline struct ring_buffer_event *data_to_event(const void *data, unsigned long padded)
{
	return (void *)data - rb_header_length(padded);
}

#endif /* _TRACE_RING_BUFFER_API_H */
