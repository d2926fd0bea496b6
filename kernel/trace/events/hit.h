/* SPDX-License-Identifier: GPL-2.0 */
/* What is kept of a hit from its reservation to its commit. */
#ifndef _TRACE_EVENTS_HIT_H
#define _TRACE_EVENTS_HIT_H

#include "events/events.h"
#include "ring_buffer/write.h"

/* A struct trace_event_buffer, with its private part spelt out. */
struct event_hit {
	char public[offsetof(struct trace_event_buffer, private)];
	struct rb_cpu_buffer *fast;		/* set if the fast path reserved the record */
	u32 end;				/* for rb_commit_fast() */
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

static_assert(sizeof(struct event_hit) <= sizeof(struct trace_event_buffer));

static __always_inline struct event_hit *hit_of(struct trace_event_buffer *buf)
{
	return (void *)buf;
}

#endif /* _TRACE_EVENTS_HIT_H */
