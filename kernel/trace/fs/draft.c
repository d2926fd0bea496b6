// SPDX-License-Identifier: GPL-2.0
/*
 * The next state of a list, and how it is put in force.
 *
 * Items go into a draft, which replaces the setting in one step. They are also
 * kept in a journal, from which the draft is made again when a write was refused,
 * or when somebody else has changed the list meanwhile.
 *
 * O_TRUNC empties a list at the open, unless it is guarded. Then it waits for the
 * first commit, so that a typo after ">" changes nothing. It still removes only
 * what the list held at the open: what others have written since is in a second
 * journal, and goes into the draft first.
 *
 * Everything here runs under trace_mutex.
 */
#include <linux/slab.h>

#include "fs/control.h"

/* The guarded lists that are open for writing. */
static LIST_HEAD(writers);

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

static void drop_draft(struct control *control)
{
	trace_txn_end(&control->in.txn, -ECANCELED, NULL);
	control->drafting = false;
}

static int begin(struct input *in)
{
	struct control *control = control_of_input(in);

	return list_ops_of(control)->begin ? list_ops_of(control)->begin(in, control->replace) : 0;
}

static int commit(struct input *in)
{
	return trace_txn_end(&in->txn, 0, &in->why);
}

/* An item that was good for its writer may be so no longer, which is not this writer's fault. */
static int add_theirs(struct input *in)
{
	int err;

	in->theirs = true;
	err = list_ops_of(control_of_input(in))->add(in);
	in->theirs = false;
	return err == -ENOMEM ? err : 0;
}

/*
 * A word that was accepted may have gone stale, as when its module has left. An append
 * then strikes it out and gives -EAGAIN, so that its other words still arrive. After
 * ">" that could leave the list empty, so there the refusal stands.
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

static int need_draft(struct control *control)
{
	int err;

	if (control->drafting && !control->outdated)
		return 0;
	do {
		drop_draft(control);
		err = trace_fs_apply(&control->in, begin, "", 0, "", 0) ?:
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
	return need_draft(control) ?: trace_fs_apply(&control->in, add_own, line, line_len, item, len);
}

/* Go back to when the journal had @len bytes. */
void trace_fs_draft_rewind(struct control *control, size_t len)
{
	drop_draft(control);
	control->own.len = min(control->own.len, len);
}

static void end_truncation(struct control *control)
{
	control->replace = false;
	control->theirs.len = 0;
}

static void tell(struct control *other, const struct control *writer)
{
	other->outdated = true;
	if (!other->replace)
		return;

	/* The writer opened the list no earlier, so it has removed all that the other would. */
	if (writer->replace && writer->theirs.len <= other->theirs.len) {
		end_truncation(other);
	} else if (journal_append(&other->theirs, writer->own.items, writer->own.len)) {
		end_truncation(other);
		trace_fs_refuse(&other->in.node, 0,
				"an earlier '>' will not empty the list: too much was written since");
	}
}

static bool share_a_list(const struct control *a, const struct control *b)
{
	return a != b && a->in.node.file == b->in.node.file && a->in.node.tr == b->in.node.tr;
}

/* Done later, it would also remove what the kernel has added on behalf of these items. */
static void truncate_for_others(struct control *control)
{
	struct control *other;

	list_for_each_entry(other, &writers, link) {
		if (share_a_list(other, control) && other->replace && !READ_ONCE(other->refused)) {
			control->replace = true;
			control->outdated = true;
			control->theirs.len = 0;
		}
	}
}

/* @text, for error_log, is what was written last. */
int trace_fs_draft_commit(struct control *control, const char *text, size_t len)
{
	size_t theirs = control->theirs.len;
	bool replace = control->replace;
	struct control *other;
	int err;

	if (list_ops_of(control)->kernel_adds && control->own.len)
		truncate_for_others(control);
	err = need_draft(control) ?:
	      trace_fs_apply(&control->in, commit, text, len, text, min(len, MAX_ITEM));
	if (err) {
		control->replace = replace;
		control->theirs.len = theirs;
	} else {
		list_for_each_entry(other, &writers, link)
			if (share_a_list(other, control))
				tell(other, control);
		end_truncation(control);
	}
	trace_fs_draft_rewind(control, 0);
	return err;
}

/* The instance was reset, which no close may undo either. */
void trace_fs_expire_drafts(const struct trace_array *tr)
{
	struct control *control;

	list_for_each_entry(control, &writers, link) {
		if (control->in.node.tr == tr) {
			control->outdated = true;
			control->theirs.len = 0;
		}
	}
}

int trace_fs_draft_open(struct control *control, bool truncate)
{
	INIT_LIST_HEAD(&control->in.txn.changes);
	control->replace = truncate;
	if (!list_ops_of(control)->defer_trunc)
		return truncate ? trace_fs_draft_commit(control, "", 0) : 0;
	list_add(&control->link, &writers);
	return 0;
}

void trace_fs_draft_close(struct control *control)
{
	if (list_ops_of(control)->defer_trunc)
		list_del(&control->link);
	drop_draft(control);
	kvfree(control->own.items);
	kvfree(control->theirs.items);
}
