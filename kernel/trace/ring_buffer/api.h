/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_RING_BUFFER_API_H
#define _TRACE_RING_BUFFER_API_H

#include <linux/ring_buffer.h>

#include "ring_buffer.h"

struct trace_buffer {
	struct ring_buffer *rb;
	struct reservation_stack __percpu *stack;
};

static inline bool selects_cpus(struct trace_buffer *buf, int cpu)
{
	return cpu == RB_ALL_CPUS || rb_has_cpu(buf->rb, cpu);
}

static __always_inline struct ring_buffer_event *header_of(const void *data, unsigned long padded)
{
	return (void *)data - rb_header_length(padded);
}

#endif /* _TRACE_RING_BUFFER_API_H */
