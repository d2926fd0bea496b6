// SPDX-License-Identifier: GPL-2.0
/* Committing and aborting transactions. */
#include "core/instance.h"

/**
 * trace_txn_end - commit or abort a transaction
 * @txn: it is empty afterwards, and can be used again
 * @err: 0 to commit, or the errno for which to abort
 * @why: gets the reason if the commit is refused; may be NULL
 *
 * The type of change that was added last ends first. If its commit is refused,
 * the other types are aborted. No other type may refuse its commit.
 *
 * Return: @err, or the errno of a refused commit.
 */
int trace_txn_end(struct trace_txn *txn, int err, struct refusal *why)
{
	bool committed = false;

	lockdep_assert_held(&trace_mutex);
	while (!list_empty(&txn->changes)) {
		trace_change_fn end = list_last_entry(&txn->changes, struct trace_change, link)->end;
		struct trace_change *change, *next;
		LIST_HEAD(same);

		list_for_each_entry_safe(change, next, &txn->changes, link)
			if (change->end == end)
				list_move_tail(&change->link, &same);
		err = end(&same, err, why);
		WARN_ON_ONCE(err && committed);
		committed = !err;
	}
	return err;
}
