/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fast ways to append to a trace_seq. vsnprintf() costs about a thousand instructions per
 * call, which is the budget for a whole line.
 *
 * To write through a pointer, call trace_seq_room() with the most bytes that you might
 * need, write with the trace_fmt_*() functions, each of which returns the new end, and
 * pass the end to trace_seq_advance().
 */
#ifndef _TRACE_LIB_SEQ_H
#define _TRACE_LIB_SEQ_H

#include <linux/string.h>
#include <linux/trace_seq.h>
#include <linux/unaligned.h>

static inline char *trace_seq_room(struct trace_seq *s, size_t bytes)
{
	if (unlikely(s->full || bytes > s->seq.size - s->seq.len)) {
		s->full = true;
		return NULL;
	}
	return trace_seq_buffer_ptr(s);
}

static inline void trace_seq_advance(struct trace_seq *s, const char *end)
{
	s->seq.len = end - s->seq.buffer;
}

#define trace_fmt_lit(to, text) \
	((char *)__builtin_memcpy(to, text, sizeof(text) - 1) + sizeof(text) - 1)

/* Copies 8 bytes at a time, so both buffers need 7 bytes of slack after @len. */
static inline char *trace_fmt_words(char *to, const char *from, size_t len)
{
	for (size_t i = 0; i < len; i += 8)
		put_unaligned(get_unaligned((const u64 *)(from + i)), (u64 *)(to + i));
	return to + len;
}

#define DECIMAL_DIGITS 20	/* of the largest u64 */

char *trace_fmt_dec(char *to, u64 value, int width);	/* "%*llu"; left-aligned if negative */
char *trace_fmt_digits(char *to, u64 value, int count);	/* the last @count digits, zero-padded */

extern const char trace_digit_pairs[];

/* "%02u", for a value below 100. */
static __always_inline char *trace_fmt_pair(char *to, unsigned int value)
{
	__builtin_memcpy(to, &trace_digit_pairs[value * 2UL], 2);
	return to + 2;
}

#define trace_seq_lit(s, text) ({					\
	char *__to = trace_seq_room(s, sizeof(text) - 1);		\
									\
	if (__to)							\
		trace_seq_advance(s, trace_fmt_lit(__to, text));	\
})

void trace_seq_dec(struct trace_seq *s, u64 value, int width);
void trace_seq_word(struct trace_seq *s, const char *text);
void trace_seq_hex(struct trace_seq *s, u64 value);	/* "%llx" */

struct sym_cache;

/* trace_seq_vprintf(), which takes symbols from @names unless that is NULL. */
__printf(3, 0) void trace_seq_format(struct trace_seq *s, struct sym_cache *names, const char *fmt,
				     va_list args);
__printf(3, 0) bool trace_seq_try_format(struct trace_seq *s, struct sym_cache *names, const char *fmt,
					 va_list args);

static inline bool is_plain_char(unsigned char c)
{
	return c >= ' ' && c <= '~';
}

/* The letter of the backslash escape for @c, or 0 if @c needs no escaping. */
static inline char escape_letter(unsigned char c)
{
	if (likely(c > '\e'))
		return 0;
	return c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\e' ? 'e' : 0;
}

/*
 * Text from user space is escaped so that it cannot look like another line, to a parser
 * or on a terminal. Line breaks at the very end of a line are left as they are, because
 * programs parse the word before them.
 */
void trace_seq_escape(struct trace_seq *s, size_t start);
void trace_seq_text(struct trace_seq *s, const char *text, size_t len, bool ends_line);
void trace_seq_escape_line(struct trace_seq *s, size_t start, const char *fmt, size_t intended);
size_t trace_count_breaks(const char *text, size_t len);

static inline void trace_seq_escaped(struct trace_seq *s, const char *text, size_t len)
{
	trace_seq_text(s, text, len, false);
}

#endif /* _TRACE_LIB_SEQ_H */
