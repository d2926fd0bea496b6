// SPDX-License-Identifier: GPL-2.0
/*
 * Writes to a file that takes a list.
 *
 * Items go into a draft, which replaces the setting in one step: after each
 * write if the list is prompt, else at the last close. A write is accepted
 * whole or not at all. When one is refused the draft is thrown away, and made
 * again from a journal of the items that earlier writes brought. O_TRUNC takes
 * effect only with the first commit, so a typo after ">" changes nothing.
 */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "tracefs/control.h"

static const struct list_ops *ops_of(const struct control *control)
{
	return control->in.node.file->list;
}

static int begin(struct input *in)
{
	struct control *control = container_of(in, struct control, in);

	return ops_of(control)->begin(in, control->replace);
}

static void drop_draft(struct control *control)
{
	if (control->in.draft)
		ops_of(control)->discard(&control->in);
	control->in.draft = NULL;
	control->drafting = false;
}

static int need_draft(struct control *control)
{
	const char *item = control->journal, *end = item + control->journal_len;
	int err;

	if (control->drafting)
		return 0;
	err = control_apply(&control->in, begin, "", 0, "", 0);
	for (size_t len; !err && item < end; item += len + 1) {
		len = strlen(item);
		err = control_apply(&control->in, ops_of(control)->add, item, len, item, len);
	}
	control->drafting = !err;
	return err;
}

/* @text, for error_log, is what was written last. */
static int commit(struct control *control, const char *text, size_t len)
{
	int err = need_draft(control);

	if (!err)
		err = control_apply(&control->in, ops_of(control)->commit, text, len, text,
				    min(len, MAX_ITEM));
	drop_draft(control);
	control->journal_len = 0;
	control->replace &= !!err;
	return err;
}

static int too_much(struct input *in)
{
	return refuse(&in->why, -EINVAL, "'%s' makes the list longer than %d MiB", in->text,
		      MAX_LIST_INPUT >> 20);
}

static int add_to_journal(struct input *in)
{
	struct control *control = container_of(in, struct control, in);
	size_t size = strlen(in->text) + 1, needed = control->journal_len + size;

	if (needed > MAX_LIST_INPUT)
		return too_much(in);
	if (needed > control->journal_size) {
		char *larger = kvrealloc(control->journal, 2 * needed, GFP_KERNEL);

		if (!larger)
			return -ENOMEM;
		control->journal = larger;
		control->journal_size = 2 * needed;
	}
	memcpy(control->journal + control->journal_len, in->text, size);
	control->journal_len = needed;
	return ops_of(control)->add(in);
}

static int take_item(struct control *control, const char *line, const char *end,
		     const char *item, const char *item_end)
{
	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();
	return need_draft(control) ?:
	       control_apply(&control->in, add_to_journal, line, end - line, item, item_end - item);
}

static const char *word_end(const char *word, const char *end)
{
	for (;;) {
		const char *next;

		while (word < end && !is_blank(*word) && *word != '#')
			word++;
		next = skip_blanks(word, end);
		if (next == word || next == end || *next != '[')
			return word;
		word = next;
	}
}

static int unfinished(struct input *in)
{
	struct control *control = container_of(in, struct control, in);

	control->holding = ops_of(control)->unfinished(in);
	return 0;
}

/* Whether the item that ends a write should wait for the next. */
static bool waits(struct control *control, const char *item, size_t len)
{
	const struct list_ops *ops = ops_of(control);

	if (len > MAX_ITEM)
		return false;
	if (!ops->prompt || (len < 3 && !memcmp(item, BYTE_ORDER_MARK, len)))
		return true;
	control->holding = false;
	if (ops->unfinished)
		control_apply(&control->in, unfinished, item, len, item, len);
	return control->holding || control->bulk;
}

static int hold(struct control *control, const char *item, size_t len)
{
	control->tail = kmemdup_nul(item, len, GFP_KERNEL);
	return control->tail ? 0 : trace_node_result(&control->in.node, -ENOMEM);
}

/* An @open line has not had its newline yet, and the next write may go on with it. */
static int take_line(struct control *control, const char *line, const char *limit, bool open)
{
	const struct list_ops *ops = ops_of(control);
	const char *end = limit, *item, *item_end;
	int err = 0;

	line = skip_blanks(line, end);
	while (end > line && is_blank(end[-1]))
		end--;
	if (ops->none && end - line == strlen(ops->none) && !memcmp(line, ops->none, end - line))
		return 0;

	for (item = line; item < end && !err; item = skip_blanks(item_end, end)) {
		if (*item == '#')
			return open ? hold(control, "#", 1) : 0;
		item_end = ops->lines ? end : word_end(item, end);

		if (open && item_end == end && (end == limit || ops->lines) &&
		    waits(control, item, limit - item))
			return hold(control, item, limit - item);
		/* The last write ended in "name ", and the name has been taken without this. */
		if (item == line && control->after_word && *item == '[' && item_end[-1] == ']')
			continue;
		err = take_item(control, line, end, item, item_end);
	}
	return err;
}

/* A NUL ends a line too: programs often write their string's. */
static int take_text(struct control *control, const char *text, size_t len, bool last)
{
	size_t before = control->journal_len;
	const char *end = text + len;
	int err = 0;

	for (const char *line = text, *stop; line < end && !err; line = stop + 1) {
		stop = strchrnul(line, '\n');
		err = take_line(control, line, stop, stop == end && !last);
		control->after_word = stop == end && !ops_of(control)->lines;
	}
	if (!err && ops_of(control)->prompt && control->journal_len) {
		while (len && is_blank(text[len - 1]))
			len--;
		err = commit(control, text, len);
	}
	if (err) {
		drop_draft(control);
		control->journal_len = min(control->journal_len, before);
		control->refused = true;
		kfree(control->tail);
		control->tail = NULL;
	}
	return err;
}

int list_write(struct control *control, const char __user *from, size_t count)
{
	char *text __free(kvfree) = NULL;
	const struct trace_node *node = &control->in.node;
	char *start;

	if (count <= MAX_LIST_INPUT) {
		text = kvmalloc(MAX_ITEM + count + 1, GFP_KERNEL);
		if (!text || copy_from_user(text + MAX_ITEM, from, count)) {
			control->refused = true;
			return trace_node_result(node, text ? -EFAULT : -ENOMEM);
		}
		text[MAX_ITEM + count] = '\0';
	}

	guard(mutex)(&trace_mutex);
	if (node_gone(node))
		return trace_node_result(node, -ENODEV);
	if (!text) {
		control->refused = true;
		return control_apply(&control->in, too_much, "write", 5, "write", 5);
	}

	start = text + MAX_ITEM;
	if (control->tail) {
		size_t len = strlen(control->tail);

		start = memcpy(start - len, control->tail, len);
		kfree(control->tail);
		control->tail = NULL;
	}
	/* A write of whole pages is a copy from a file, cut wherever the buffer ended. */
	control->bulk = count % SZ_4K == 0;
	return take_text(control, start, text + MAX_ITEM + count - start, false);
}

/* Calling it again does nothing. */
int list_close(struct control *control)
{
	char *tail __free(kfree) = NULL;
	int err = 0;

	if (!control->tail && !control->journal && !control->replace && !control->drafting)
		return 0;

	guard(mutex)(&trace_mutex);
	swap(tail, control->tail);
	if (!node_gone(&control->in.node)) {
		if (tail)
			err = take_text(control, tail, strlen(tail), true);
		if (control->journal_len)
			err = commit(control, control->journal, strlen(control->journal)) ?: err;
		else if (control->replace && !control->refused)
			err = commit(control, "", 0);
	}
	drop_draft(control);
	kvfree(control->journal);
	control->journal = NULL;
	control->journal_len = 0;
	control->journal_size = 0;
	control->replace = false;
	return err;
}
