/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All-or-nothing changes.
 *
 * One write can carry many commands: lines of dynamic_events, triggers, event names,
 * options, PIDs or function filters. Each command is checked and added to a transaction
 * as a change. Ending the transaction commits all of its changes, or aborts them all.
 * Control files, boot parameters and the in-kernel API all go through this.
 */
#ifndef _TRACE_CORE_TRANSACTION_H
#define _TRACE_CORE_TRANSACTION_H

#include <linux/list.h>

struct refusal;

/*
 * Commits @changes if @err is 0, and aborts them otherwise. One call gets all the changes that
 * have this callback, oldest first, so that they can share one grace period. It must free or
 * unlink each of them. Returns @err, or an errno if the commit failed and changed nothing.
 */
typedef int (*trace_change_fn)(struct list_head *changes, int err, struct refusal *why);

/* Embedded in each object that waits to be committed. */
struct trace_change {
	struct list_head link;
	trace_change_fn end;
};

/**
 * struct trace_txn - a transaction
 * @changes: oldest first
 * @prepared: what was looked up for the commands before trace_mutex was taken, or NULL
 */
struct trace_txn {
	struct list_head changes;
	void *prepared;
};

#define DEFINE_TRACE_TXN(name) struct trace_txn name = { LIST_HEAD_INIT(name.changes) }

/* The @type whose member "change" is the oldest of @changes. */
#define trace_first_change(changes, type) list_first_entry(changes, type, change.link)

static inline void trace_txn_add(struct trace_txn *txn, struct trace_change *change,
				 trace_change_fn end)
{
	change->end = end;
	list_add_tail(&change->link, &txn->changes);
}

int trace_txn_end(struct trace_txn *txn, int err, struct refusal *why);

#endif /* _TRACE_CORE_TRANSACTION_H */
