/* SPDX-License-Identifier: GPL-2.0 */
/* What is kept of a hit from its reservation to its commit. */
#ifndef _TRACE_EVENTS_HIT_H
#define _TRACE_EVENTS_HIT_H

#include "events/events.h"
#include "ring_buffer/write.h"

/* The private part of a struct trace_event_buffer. */
struct event_hit {
	struct rb_cpu_buffer *fast;		/* set if the fast path reserved the record */
	unsigned long end;			/* for rb_commit_fast() */
	struct event_listeners *listeners;	/* otherwise, set if the record is in scratch */
	union {
		struct {
			void *record;
			unsigned int size;
			u32 mark;		/* for trace_scratch_release() */
		};
		struct rb_reservation res;
	};
};

static_assert(sizeof(struct event_hit) <= sizeof_field(struct trace_event_buffer, private));

static __always_inline struct event_hit *hit_of(struct trace_event_buffer *buf)
{
	return (void *)buf->private;
}

#endif /* _TRACE_EVENTS_HIT_H */
