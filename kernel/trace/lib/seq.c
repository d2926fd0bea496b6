// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "lib/seq.h"

#define DECADE(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

static const char pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4")
			    DECADE("5") DECADE("6") DECADE("7") DECADE("8") DECADE("9");

char *trace_fmt_digits(char *to, u64 value, int count)
{
	char *at = to + count;

	for (; at - to >= 2; value /= 100) {
		at -= 2;
		__builtin_memcpy(at, &pairs[value % 100 * 2], 2);
	}
	if (at > to)
		*to = '0' + value % 10;
	return to + count;
}

char *trace_fmt_dec(char *to, u64 value, int width)
{
	int count = 1;

	for (u64 limit = 10; count < DECIMAL_DIGITS && value >= limit; limit *= 10)
		count++;
	for (; width > count; width--)
		*to++ = ' ';
	to = trace_fmt_digits(to, value, count);
	for (; -width > count; width++)
		*to++ = ' ';
	return to;
}

void trace_seq_dec(struct trace_seq *s, u64 value, int width)
{
	char *to = trace_seq_room(s, DECIMAL_DIGITS + abs(width));

	if (to)
		trace_seq_advance(s, trace_fmt_dec(to, value, width));
}

void trace_seq_hex(struct trace_seq *s, u64 value)
{
	int count = DIV_ROUND_UP(fls64(value | 1), 4);
	char *to = trace_seq_acquire(s, count);

	for (; to && count--; value >>= 4)
		to[count] = hex_asc_lo(value);
}

/* Escape what was added since @start, but for its last @spared bytes. It grows in place. */
static void escape(struct trace_seq *s, size_t start, size_t spared)
{
	char *first = s->seq.buffer + start, *from = trace_seq_buffer_ptr(s) - spared, *to;
	size_t extra = 0;

	for (const char *c = first; c < from; c++)
		extra += !!escape_letter(*c);
	if (likely(!extra))
		return;
	if (!trace_seq_acquire(s, extra)) {
		s->seq.len = start;
		return;
	}
	for (to = memmove(from + extra, from, spared); to > from;) {
		char letter = escape_letter(*--from);

		*--to = letter ?: *from;
		if (letter)
			*--to = '\\';
	}
}

/* The breaks at the end of what was added since @start. No text follows them to forge a line. */
static size_t line_ending(struct trace_seq *s, size_t start)
{
	size_t end = s->seq.len;

	while (end > start && (s->seq.buffer[end - 1] == '\n' || s->seq.buffer[end - 1] == '\r'))
		end--;
	return s->seq.len - end;
}

void trace_seq_escape(struct trace_seq *s, size_t start)
{
	escape(s, start, 0);
}

void trace_seq_text(struct trace_seq *s, const char *text, size_t len, bool ends_line)
{
	size_t start = s->seq.len;

	trace_seq_putmem(s, text, len);
	escape(s, start, ends_line ? line_ending(s, start) : 0);
}

size_t trace_count_breaks(const char *text, size_t len)
{
	size_t count = 0;

	while (len--)
		count += !!escape_letter(*text++);
	return count;
}

/*
 * The text since @start was formatted from @fmt, and ends the record. The kernel's
 * own formats may span lines; their arguments may not, but for @meant breaks.
 */
void trace_seq_escape_line(struct trace_seq *s, size_t start, const char *fmt, size_t meant)
{
	size_t len = s->seq.len - start;
	size_t breaks = trace_count_breaks(s->seq.buffer + start, len);
	bool ended = len && s->seq.buffer[s->seq.len - 1] == '\n';

	if (likely(breaks == ended) || breaks == trace_count_breaks(fmt, strlen(fmt)) + meant)
		return;
	escape(s, start, line_ending(s, start));
}

/* The module API of <linux/trace_seq.h>. A zeroed trace_seq is ready for use. */

static size_t begin(struct trace_seq *s)
{
	if (unlikely(!s->seq.buffer))
		trace_seq_init(s);
	return s->seq.len;
}

/* After a seq_buf call: take all of it back if any did not fit. */
static bool settle(struct trace_seq *s, size_t start)
{
	if (likely(!s->full && !seq_buf_has_overflowed(&s->seq)))
		return true;
	s->seq.len = start;
	s->full = true;
	return false;
}

char *trace_seq_acquire(struct trace_seq *s, unsigned int len)
{
	char *to;

	begin(s);
	to = trace_seq_room(s, len);
	if (to)
		s->seq.len += len;
	return to;
}
EXPORT_SYMBOL(trace_seq_acquire);

void trace_seq_putmem(struct trace_seq *s, const void *mem, unsigned int len)
{
	char *to = trace_seq_acquire(s, len);

	if (to)
		memcpy(to, mem, len);
}
EXPORT_SYMBOL_GPL(trace_seq_putmem);

void trace_seq_puts(struct trace_seq *s, const char *text)
{
	trace_seq_putmem(s, text, strlen(text));
}
EXPORT_SYMBOL_GPL(trace_seq_puts);

void trace_seq_putc(struct trace_seq *s, unsigned char c)
{
	char *to = trace_seq_acquire(s, 1);

	if (to)
		*to = c;
}
EXPORT_SYMBOL_GPL(trace_seq_putc);

void trace_seq_putmem_hex(struct trace_seq *s, const void *mem, unsigned int len)
{
	size_t start = begin(s);

	seq_buf_putmem_hex(&s->seq, mem, len);
	settle(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_putmem_hex);

void trace_seq_vprintf(struct trace_seq *s, const char *fmt, va_list args)
{
	size_t start = begin(s);

	seq_buf_vprintf(&s->seq, fmt, args);
	settle(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_vprintf);

void trace_seq_printf(struct trace_seq *s, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	trace_seq_vprintf(s, fmt, args);
	va_end(args);
}
EXPORT_SYMBOL_GPL(trace_seq_printf);

void trace_seq_bprintf(struct trace_seq *s, const char *fmt, const u32 *args)
{
	size_t start = begin(s);

	seq_buf_bprintf(&s->seq, fmt, args);
	settle(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_bprintf);

void trace_seq_bitmask(struct trace_seq *s, const unsigned long *mask, int bits)
{
	trace_seq_printf(s, "%*pb", bits, mask);
}
EXPORT_SYMBOL_GPL(trace_seq_bitmask);

int trace_seq_path(struct trace_seq *s, const struct path *path)
{
	size_t start = begin(s);

	seq_buf_path(&s->seq, path, "\n");
	return settle(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_path);

int trace_seq_hex_dump(struct trace_seq *s, const char *prefix, int prefix_type, int row,
		       int group, const void *mem, size_t len, bool ascii)
{
	size_t start = begin(s);

	seq_buf_hex_dump(&s->seq, prefix, prefix_type, row, group, mem, len, ascii);
	return settle(s, start);
}
EXPORT_SYMBOL(trace_seq_hex_dump);

/* Returns the bytes copied, or -EBUSY once all have been. */
int trace_seq_to_user(struct trace_seq *s, char __user *to, int count)
{
	int copied;

	begin(s);
	copied = seq_buf_to_user(&s->seq, to, s->readpos, count);
	s->readpos += max(copied, 0);
	return copied;
}
EXPORT_SYMBOL_GPL(trace_seq_to_user);

/* Moves the text to @m. If it does not fit there, it stays for another try. */
int trace_print_seq(struct seq_file *m, struct trace_seq *s)
{
	size_t len = begin(s);
	int err = seq_write(m, s->seq.buffer, len);

	if (!err)
		trace_seq_init(s);
	return err;
}
