// SPDX-License-Identifier: GPL-2.0
/*
 * The draft of a list: the transaction (core/transaction.h) that holds its pending
 * changes.
 *
 * Each item is added to the transaction, and committing that applies them all in one
 * step. The text of each item is also kept in a journal. When a write was refused, or
 * another writer has changed the list meanwhile, the transaction is aborted and then
 * rebuilt by replaying the journal.
 *
 * O_TRUNC empties a list at the open, unless the list has defer_trunc. Then the
 * truncation is part of the first commit, so that a typo after ">" changes nothing. It
 * still removes only what the list held at the open: the items that other writers have
 * committed since are kept in a second journal, which is replayed first.
 *
 * Everything here runs under trace_mutex.
 */
#include <linux/slab.h>

#include "fs/control.h"

/* The struct control of each list with defer_trunc that is open for writing. */
static LIST_HEAD(open_writers);

#define for_each_item(item, journal) \
	for (const char *item = (journal)->items; item < (journal)->items + (journal)->len; \
	     item += strlen(item) + 1)

static int journal_append(struct journal *journal, const char *items, size_t len)
{
	size_t needed = journal->len + len;

	if (needed > MAX_LIST_INPUT)
		return -E2BIG;
	if (needed > journal->size) {
		char *larger = kvrealloc(journal->items, 2 * needed, GFP_KERNEL);

		if (!larger)
			return -ENOMEM;
		journal->items = larger;
		journal->size = 2 * needed;
	}
	if (len)
		memcpy(journal->items + journal->len, items, len);
	journal->len = needed;
	return 0;
}

static struct control *control_of_input(struct input *in)
{
	return container_of(in, struct control, in);
}

static void abort_draft(struct control *control)
{
	trace_txn_end(&control->in.txn, -ECANCELED, NULL);
	control->drafting = false;
}

static int begin_draft(struct input *in)
{
	struct control *control = control_of_input(in);

	return list_ops_of(control)->begin ? list_ops_of(control)->begin(in, control->replace) : 0;
}

static int commit_draft(struct input *in)
{
	return trace_txn_end(&in->txn, 0, &in->why);
}

/* Another writer's item may have become invalid since. That must not fail this writer's commit. */
static int add_theirs(struct input *in)
{
	int err;

	in->theirs = true;
	err = list_ops_of(control_of_input(in))->add(in);
	in->theirs = false;
	return err == -ENOMEM ? err : 0;
}

/*
 * An accepted item may have become invalid, as when its module was unloaded. When
 * appending, the item is erased from the journal and -EAGAIN asks for another replay, so
 * that the other items are still committed. After ">" that could leave the list empty, so
 * there the error is returned.
 */
static int replay(struct control *control, const struct journal *journal,
		  int (*add)(struct input *in))
{
	for_each_item(item, journal) {
		size_t len = strlen(item);
		int err = len ? trace_fs_apply(&control->in, add, item, len, item, len) : 0;

		if (err && err != -ENOMEM && !control->replace && !list_ops_of(control)->immediate) {
			memset(journal->items + (item - journal->items), 0, len);
			return -EAGAIN;
		}
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

/* Start the transaction, or rebuild it from the journals if it was aborted or is outdated. */
static int ensure_draft(struct control *control)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (control->drafting && !control->outdated)
		return 0;
	do {
		abort_draft(control);
		err = trace_fs_apply(&control->in, begin_draft, "", 0, "", 0) ?:
		      replay(control, &control->theirs, add_theirs) ?:
		      replay(control, &control->own, list_ops_of(control)->add);
	} while (err == -EAGAIN && !fatal_signal_pending(current));
	control->drafting = !err;
	control->outdated = false;
	return err;
}

static int add_own(struct input *in)
{
	char *resolved __free(kfree) = NULL;
	struct control *control = control_of_input(in);
	const struct list_ops *ops = list_ops_of(control);
	int err;

	if (ops->resolve)
		resolved = ops->resolve(in);
	if (IS_ERR(resolved))
		return PTR_ERR(resolved);
	in->text = resolved ?: in->text;
	err = journal_append(&control->own, in->text, strlen(in->text) + 1);
	if (err == -E2BIG)
		return refuse(&in->why, -EINVAL, "'%.64s' makes the list longer than %d MiB", in->text,
			      MAX_LIST_INPUT >> 20);
	return err ?: ops->add(in);
}

int trace_fs_draft_add(struct control *control, const char *line, size_t line_len, const char *item,
		       size_t len)
{
	return ensure_draft(control) ?: trace_fs_apply(&control->in, add_own, line, line_len, item, len);
}

/* Abort the transaction, and forget the items after the first @len bytes of the journal. */
void trace_fs_draft_rewind(struct control *control, size_t len)
{
	abort_draft(control);
	control->own.len = min(control->own.len, len);
}

static void end_truncation(struct control *control)
{
	control->replace = false;
	control->theirs.len = 0;
}

/* @writer has committed to the list that @other also has open. */
static void notify_writer(struct control *other, const struct control *writer)
{
	other->outdated = true;
	if (!other->replace)
		return;

	/* @writer opened the list no earlier, so it has removed all that @other would. */
	if (writer->replace && writer->theirs.len <= other->theirs.len) {
		end_truncation(other);
	} else if (journal_append(&other->theirs, writer->own.items, writer->own.len)) {
		end_truncation(other);
		trace_fs_refuse(&other->in.node, 0,
				"an earlier '>' will not empty the list: too much was written since");
	}
}

static bool same_list(const struct control *a, const struct control *b)
{
	return a != b && a->in.node.file == b->in.node.file && a->in.node.tr == b->in.node.tr;
}

/*
 * Make another writer's deferred O_TRUNC part of this commit. If it took effect later, it
 * would also remove what the kernel adds because of this commit's items, such as the PIDs
 * of children.
 */
static void truncate_for_others(struct control *control)
{
	struct control *other;

	list_for_each_entry(other, &open_writers, link) {
		if (same_list(other, control) && other->replace && !READ_ONCE(other->refused)) {
			control->replace = true;
			control->outdated = true;
			control->theirs.len = 0;
		}
	}
}

/* Commit the transaction. @text is what was written last, for error_log to quote. */
int trace_fs_draft_commit(struct control *control, const char *text, size_t len)
{
	size_t theirs = control->theirs.len;
	bool replace = control->replace;
	struct control *other;
	int err;

	if (list_ops_of(control)->kernel_adds && control->own.len)
		truncate_for_others(control);
	err = ensure_draft(control) ?:
	      trace_fs_apply(&control->in, commit_draft, text, len, text, min(len, MAX_ITEM));
	if (err) {
		control->replace = replace;
		control->theirs.len = theirs;
	} else {
		list_for_each_entry(other, &open_writers, link)
			if (same_list(other, control))
				notify_writer(other, control);
		end_truncation(control);
	}
	trace_fs_draft_rewind(control, 0);
	return err;
}

/* The instance was reset. A later commit must not bring back items from before the reset. */
void trace_fs_expire_drafts(const struct trace_array *tr)
{
	struct control *control;

	lockdep_assert_held(&trace_mutex);
	list_for_each_entry(control, &open_writers, link) {
		if (control->in.node.tr == tr) {
			control->outdated = true;
			control->theirs.len = 0;
		}
	}
}

/* If this succeeds, trace_fs_list_close() must follow. */
int trace_fs_draft_open(struct control *control, bool truncate)
{
	lockdep_assert_held(&trace_mutex);
	INIT_LIST_HEAD(&control->in.txn.changes);
	control->replace = truncate;
	if (!list_ops_of(control)->defer_trunc)
		return truncate ? trace_fs_draft_commit(control, "", 0) : 0;
	list_add(&control->link, &open_writers);
	return 0;
}

void trace_fs_draft_close(struct control *control)
{
	if (list_ops_of(control)->defer_trunc)
		list_del(&control->link);
	abort_draft(control);
	kvfree(control->own.items);
	kvfree(control->theirs.items);
}
