/* SPDX-License-Identifier: GPL-2.0 */
/* Snapshots: moving the current trace to the snapshot buffer, tr->snapshot. */
#ifndef _TRACE_CORE_SNAPSHOT_H
#define _TRACE_CORE_SNAPSHOT_H

#include <linux/trace_snapshot.h>

#include "core/instance.h"

/*
 * The snapshot buffer exists until its instance is removed. Freeing only shrinks it, so a
 * reader may keep the pointer.
 */
int trace_snapshot_alloc(struct trace_array *tr, struct refusal *why);
int trace_snapshot_free(struct trace_array *tr, struct refusal *why);
int trace_snapshot_check(const struct trace_array *tr, struct refusal *why);

/* A trigger or command holds a reference, so that the snapshot is not freed while it needs it. */
int trace_snapshot_get(struct trace_array *tr, struct refusal *why);
void trace_snapshot_put(struct trace_array *tr);

/* Works in any context. A failure is also reported by a message in the trace. */
int trace_snapshot_take(struct trace_array *tr, int cpu);

#endif /* _TRACE_CORE_SNAPSHOT_H */
