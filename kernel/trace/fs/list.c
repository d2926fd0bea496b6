// SPDX-License-Identifier: GPL-2.0
/*
 * Splitting the writes to a list file into items, which draft.c adds to the list's draft.
 *
 * The draft is a transaction (core/transaction.h), so a write is accepted whole or not at
 * all. It is committed after each write if the list is immediate, and otherwise at the
 * last close.
 */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core/deferred.h"
#include "fs/control.h"

static int add_item(struct control *control, const char *line, const char *end,
		    const char *item, const char *item_end)
{
	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();
	return trace_fs_draft_add(control, line, end - line, item, item_end - item);
}

static const char *word_end(const char *word, const char *end)
{
	for (;;) {
		const char *next;

		while (word < end && !is_blank(*word) && *word != '#')
			word++;
		next = trace_fs_skip_blanks(word, end);
		if (next == word || next == end || *next != '[')
			return word;
		word = next;
	}
}

static int call_unfinished(struct input *in)
{
	struct control *control = container_of(in, struct control, in);

	control->incomplete = list_ops_of(control)->unfinished(in);
	return 0;
}

/* Whether the item that ends a write must be held back, because the next may continue it. */
static bool must_hold_back(struct control *control, const char *item, size_t len)
{
	const struct list_ops *ops = list_ops_of(control);

	if (len > MAX_ITEM)
		return false;
	if (!ops->immediate || (len < 3 && !memcmp(item, BYTE_ORDER_MARK, len)))
		return true;
	control->incomplete = false;
	if (ops->unfinished)
		trace_fs_apply(&control->in, call_unfinished, item, len, item, len);
	return control->incomplete || control->bulk;
}

static int save_tail(struct control *control, const char *item, size_t len)
{
	control->tail = kmemdup_nul(item, len, GFP_KERNEL);
	return control->tail ? 0 : trace_fs_result(&control->in.node, -ENOMEM);
}

/* A @partial line has no newline yet, so the next write may continue it. */
static int parse_line(struct control *control, const char *line, const char *limit, bool partial)
{
	const struct list_ops *ops = list_ops_of(control);
	const char *end = limit, *item, *item_end;
	int err = 0;

	line = trace_fs_skip_blanks(line, end);
	while (end > line && is_blank(end[-1]))
		end--;
	if (ops->none && end - line == strlen(ops->none) && !memcmp(line, ops->none, end - line))
		return 0;

	for (item = line; item < end && !err; item = trace_fs_skip_blanks(item_end, end)) {
		if (*item == '#')
			return partial ? save_tail(control, "#", 1) : 0;
		item_end = ops->lines ? end : word_end(item, end);

		if (partial && item_end == end && (end == limit || ops->lines) &&
		    must_hold_back(control, item, limit - item))
			return save_tail(control, item, limit - item);
		/* The last write ended in "name ", which was added without this "[module]". */
		if (item == line && control->after_word && *item == '[' && item_end[-1] == ']')
			continue;
		err = add_item(control, line, end, item, item_end);
	}
	return err;
}

/* The unfinished end of the last write is dropped together with the refused one. */
static int refuse_write(struct control *control, int err)
{
	WRITE_ONCE(control->refused, true);
	kfree(control->tail);
	control->tail = NULL;
	return err;
}

/* A NUL ends a line too: user space often writes a string's terminator along with it. */
static int parse_lines(struct control *control, const char *text, size_t len, bool last)
{
	const char *end = text + len;
	size_t before;
	int err = 0;

	guard(mutex)(&trace_mutex);
	if (node_gone(&control->in.node))
		return trace_fs_result(&control->in.node, -ENODEV);

	before = control->own.len;
	for (const char *line = text, *stop; line < end && !err; line = stop + 1) {
		stop = strchrnul(line, '\n');
		err = parse_line(control, line, stop, stop == end && !last);
		control->after_word = stop == end && !list_ops_of(control)->lines;
	}
	if (!err && list_ops_of(control)->immediate && control->own.len) {
		while (len && is_blank(text[len - 1]))
			len--;
		err = trace_fs_draft_commit(control, text, len);
	}
	if (err)
		trace_fs_draft_rewind(control, before);
	return err;
}

/* How many bytes of @text are parsed now, leaving out a last line that is held back. */
static size_t whole_lines(const struct control *control, const char *text, size_t len, bool last)
{
	while (control->bulk && !last && len && text[len - 1] && text[len - 1] != '\n')
		len--;
	return len;
}

/* If a deferred step fails the write, the close must not commit that write's items. */
static int finish_deferred(struct control *control, size_t before)
{
	int err = trace_defer_finish(0);

	if (!err)
		return 0;
	guard(mutex)(&trace_mutex);
	trace_fs_draft_rewind(control, before);
	return err;
}

static int parse_text(struct control *control, const char *text, size_t len, bool last)
{
	const struct list_ops *ops = list_ops_of(control);
	size_t before = control->own.len;
	int err;

	if (ops->prepare)
		control->in.txn.prepared = ops->prepare(&control->in.node, text,
							whole_lines(control, text, len, last));
	err = parse_lines(control, text, len, last) ?: finish_deferred(control, before);
	if (control->in.txn.prepared)
		ops->unprepare(control->in.txn.prepared);
	control->in.txn.prepared = NULL;
	return err ? refuse_write(control, err) : 0;
}

/* @text has MAX_ITEM bytes of room before it, for the tail of the last write. */
static int parse_write(struct control *control, char *text, size_t count)
{
	size_t held = control->tail ? strlen(control->tail) : 0;
	struct refusal why = {};
	int err = trace_check_encoding(text, count, &control->line, &why);

	if (err)
		return refuse_write(control, trace_fs_explain(&control->in.node, err, &why));
	if (held)
		memcpy(text - held, control->tail, held);
	kfree(control->tail);
	control->tail = NULL;

	/* A write of whole pages is a copy from a file, cut wherever the buffer ended. */
	control->bulk = count % SZ_4K == 0;
	return parse_text(control, text - held, held + count, false);
}

int trace_fs_list_write(struct control *control, const char __user *from, size_t count)
{
	char *text __free(kvfree) = NULL;
	const struct trace_node *node = &control->in.node;
	int err;

	if (mutex_lock_killable(&control->write_lock))
		return -EINTR;
	if (count <= MAX_LIST_INPUT)
		text = kvmalloc(MAX_ITEM + count + 1, GFP_KERNEL);

	if (count > MAX_LIST_INPUT) {
		err = trace_fs_refuse(node, -EINVAL, "'write' makes the list longer than %d MiB",
				      MAX_LIST_INPUT >> 20);
	} else if (!text || copy_from_user(text + MAX_ITEM, from, count)) {
		err = trace_fs_result(node, text ? -EFAULT : -ENOMEM);
	} else {
		text[MAX_ITEM + count] = '\0';
		err = parse_write(control, text + MAX_ITEM, count);
	}
	if (err)
		WRITE_ONCE(control->refused, true);
	mutex_unlock(&control->write_lock);
	return err;
}

/* End of input: parse the tail, and commit what is pending. A second call does nothing. */
int trace_fs_list_finish(struct control *control)
{
	char *tail __free(kfree) = NULL;
	int err = 0;

	if (control->finished)
		return 0;
	control->finished = true;
	swap(tail, control->tail);
	if (tail)
		err = parse_text(control, tail, strlen(tail), true);
	if (!list_ops_of(control)->defer_trunc)
		return err;

	guard(mutex)(&trace_mutex);
	if (control->own.len)
		return trace_fs_draft_commit(control, control->own.items,
					     strlen(control->own.items)) ?: err;
	return control->replace && !control->refused ? trace_fs_draft_commit(control, "", 0) : err;
}

void trace_fs_list_close(struct control *control)
{
	trace_fs_list_finish(control);
	guard(mutex)(&trace_mutex);
	trace_fs_draft_close(control);
}
