/* SPDX-License-Identifier: GPL-2.0 */
/* Putting the trace so far aside, in tr->snapshot. */
#ifndef _TRACE_CORE_SNAPSHOT_H
#define _TRACE_CORE_SNAPSHOT_H

#include <linux/trace_snapshot.h>

#include "core/instance.h"

/*
 * These need trace_mutex. The spare stays allocated until its instance goes;
 * freeing only shrinks it, so a reader may keep the pointer.
 */
int trace_snapshot_alloc(struct trace_array *tr, struct refusal *why);
int trace_snapshot_free(struct trace_array *tr, struct refusal *why);
int trace_snapshot_check(const struct trace_array *tr, struct refusal *why);

/* A trigger or command holds the snapshot, so that it cannot be freed beneath it. */
int trace_snapshot_get(struct trace_array *tr, struct refusal *why);
void trace_snapshot_put(struct trace_array *tr);

/* From any context. A failure is also told in the trace. */
int trace_snapshot_take(struct trace_array *tr, int cpu);

#endif /* _TRACE_CORE_SNAPSHOT_H */
