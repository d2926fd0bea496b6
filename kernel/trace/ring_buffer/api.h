/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_RING_BUFFER_API_H
#define _TRACE_RING_BUFFER_API_H

#include <linux/ring_buffer.h>

#include "ring_buffer.h"

struct trace_buffer {
	struct ring *ring;
	struct open_claims __percpu *open;
};

static inline bool names_lanes(struct trace_buffer *buf, int cpu)
{
	return cpu == RING_ALL_CPUS || ring_has_cpu(buf->ring, cpu);
}

static __always_inline struct ring_buffer_event *header_of(const void *data, unsigned long padded)
{
	return (void *)data - ring_header_length(padded);
}

#endif /* _TRACE_RING_BUFFER_API_H */
