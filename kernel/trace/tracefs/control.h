/* SPDX-License-Identifier: GPL-2.0 */
/* An open control file, as control.c and list.c share it. */
#ifndef _TRACE_TRACEFS_CONTROL_H
#define _TRACE_TRACEFS_CONTROL_H

#include "tracefs/tracefs.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct control {
	struct input in;

	/* For lists. */
	bool replace;		/* O_TRUNC has yet to take effect */
	bool drafting;		/* in.draft has been begun */
	bool refused;
	bool after_word;	/* the last write stopped within a line of words */
	bool bulk;		/* the present write filled its sender's buffer */
	bool holding;		/* what unfinished() answered */
	char *tail;		/* the end of the last write, which the next may go on with */
	char *journal;		/* the words in the draft, each with its NUL */
	size_t journal_len, journal_size;

	u64 state[];		/* seq_state() */
};

/* For files that eventfs makes on demand, which have no node. Needs trace_mutex. */
int control_open(struct file *file, const struct trace_node *node);
ssize_t control_read(struct file *file, char __user *to, size_t count, loff_t *pos);
ssize_t control_write(struct file *file, const char __user *from, size_t count, loff_t *pos);
int control_flush(struct file *file, fl_owner_t owner);
int control_release(struct inode *inode, struct file *file);

#define CONTROL_FOPS(opener) {		\
	.open = opener,			\
	.read = control_read,		\
	.llseek = seq_lseek,		\
	.write = control_write,		\
	.flush = control_flush,		\
	.release = control_release,	\
}

extern const struct file_operations control_fops;

umode_t trace_file_mode(const struct trace_file *file);
int trace_open_allowed(void);

/* Give @handler the @len bytes at @item, and log its refusal against @line. */
int control_apply(struct input *in, int (*handler)(struct input *in), const char *line,
		  size_t line_len, const char *item, size_t len);

/* Not isspace(), which also takes 0xa0: that is a part of many UTF-8 letters. */
static inline bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

const char *skip_blanks(const char *text, const char *end);	/* and byte-order marks */

static inline bool node_gone(const struct trace_node *node)
{
	return node->gone && READ_ONCE(*node->gone);
}

#define NO_MEMORY	"the kernel has no memory to spare"
#define WRITE_ONLY	"this file can only be written"

/* Log what @why says, or else what @err means. Returns @err. */
int trace_node_explain(const struct trace_node *node, int err, const struct refusal *why);

int list_write(struct control *control, const char __user *from, size_t count);
int list_close(struct control *control);

#endif /* _TRACE_TRACEFS_CONTROL_H */
