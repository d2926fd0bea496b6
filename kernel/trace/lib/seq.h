/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Quick ways to add to a trace_seq. vsnprintf() costs about a thousand
 * instructions a call, which is the budget for a whole line.
 *
 * To write through a pointer, ask seq_room() for the most that you might need,
 * write with the put_*() functions, and give the end to seq_advance().
 */
#ifndef _TRACE_LIB_SEQ_H
#define _TRACE_LIB_SEQ_H

#include <linux/string.h>
#include <linux/trace_seq.h>
#include <linux/unaligned.h>

static inline char *seq_room(struct trace_seq *s, size_t bytes)
{
	if (unlikely(s->full || bytes > s->seq.size - s->seq.len)) {
		s->full = true;
		return NULL;
	}
	return trace_seq_buffer_ptr(s);
}

static inline void seq_advance(struct trace_seq *s, const char *end)
{
	s->seq.len = end - s->seq.buffer;
}

#define put_literal(to, text) \
	((char *)__builtin_memcpy(to, text, sizeof(text) - 1) + sizeof(text) - 1)

/* Copies whole words: both sides need 7 bytes to spare. */
static inline char *put_words(char *to, const char *from, size_t len)
{
	for (size_t i = 0; i < len; i += 8)
		put_unaligned(get_unaligned((const u64 *)(from + i)), (u64 *)(to + i));
	return to + len;
}

#define DECIMAL_DIGITS 20	/* of the largest u64 */

char *put_decimal(char *to, u64 value, int width);	/* "%*llu"; left-aligned if negative */
char *put_digits(char *to, u64 value, int count);	/* the last @count digits, with zeroes */

#define seq_literal(s, text) ({				\
	char *__to = seq_room(s, sizeof(text) - 1);	\
							\
	if (__to)					\
		seq_advance(s, put_literal(__to, text));\
})

void seq_decimal(struct trace_seq *s, u64 value, int width);
void seq_hex(struct trace_seq *s, u64 value);		/* "%llx" */

/* The letter that stands for @c after a backslash, if it needs one. */
static inline char escape_letter(unsigned char c)
{
	if (likely(c > '\e'))
		return 0;
	return c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\e' ? 'e' : 0;
}

/*
 * Text from users must not pass for another line, to a parser or on a terminal. The
 * breaks with which it ends a line stay as they are: programs parse the word before them.
 */
void seq_escape_from(struct trace_seq *s, size_t start);
void seq_put_text(struct trace_seq *s, const char *text, size_t len, bool ends_line);
void seq_escape_line(struct trace_seq *s, size_t start, const char *fmt, size_t meant);
size_t count_breaks(const char *text, size_t len);

static inline void seq_put_escaped(struct trace_seq *s, const char *text, size_t len)
{
	seq_put_text(s, text, len, false);
}

#endif /* _TRACE_LIB_SEQ_H */
