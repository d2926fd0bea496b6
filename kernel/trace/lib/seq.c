// SPDX-License-Identifier: GPL-2.0
/* trace_seq: fast number formatting, escaping of untrusted text, and the exported API. */
#include <linux/export.h>
#include <linux/hex.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>
#include <linux/wordpart.h>

#include "lib/seq.h"

#define DECADE(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

const char trace_digit_pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4")
				 DECADE("5") DECADE("6") DECADE("7") DECADE("8") DECADE("9");

char *trace_fmt_digits(char *to, u64 value, int count)
{
	char *at = to + count;

	for (; at - to >= 2; value /= 100) {
		at -= 2;
		trace_fmt_pair(at, value % 100);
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

/* Escape in place the text that was added since @start, except for its last @keep bytes. */
static void escape_in_place(struct trace_seq *s, size_t start, size_t keep)
{
	char *first = s->seq.buffer + start, *from = trace_seq_buffer_ptr(s) - keep, *to;
	size_t extra = 0;

	for (const char *c = first; c < from; c++)
		extra += !!escape_letter(*c);
	if (likely(!extra))
		return;
	if (!trace_seq_acquire(s, extra)) {
		s->seq.len = start;
		return;
	}
	for (to = memmove(from + extra, from, keep); to > from;) {
		char letter = escape_letter(*--from);

		*--to = letter ?: *from;
		if (letter)
			*--to = '\\';
	}
}

/*
 * Count the CRs and LFs at the end of the text that was added since @start. They need no
 * escaping, because no text follows them that could forge a line.
 */
static size_t trailing_breaks(struct trace_seq *s, size_t start)
{
	size_t end = s->seq.len;

	while (end > start && (s->seq.buffer[end - 1] == '\n' || s->seq.buffer[end - 1] == '\r'))
		end--;
	return s->seq.len - end;
}

void trace_seq_escape(struct trace_seq *s, size_t start)
{
	escape_in_place(s, start, 0);
}

void trace_seq_text(struct trace_seq *s, const char *text, size_t len, bool ends_line)
{
	size_t start = s->seq.len;

	trace_seq_putmem(s, text, len);
	escape_in_place(s, start, ends_line ? trailing_breaks(s, start) : 0);
}

/* Whether all its bytes lie above ESC. */
static __always_inline bool is_plain_word(const char *text)
{
	unsigned long word = get_unaligned((const unsigned long *)text);

	return !((word - REPEAT_BYTE('\e' + 1)) & ~word & REPEAT_BYTE(0x80));
}

/* Count the characters that need escaping: LF, CR and ESC. */
size_t trace_count_breaks(const char *text, size_t len)
{
	size_t count = 0;

	/* Skip the words that are plain. The last may overlap the one before it. */
	if (len >= sizeof(long) && is_plain_word(text + len - sizeof(long))) {
		for (; len > sizeof(long) && is_plain_word(text); len -= sizeof(long))
			text += sizeof(long);
		if (len <= sizeof(long))
			return 0;
	}
	while (len--)
		count += !!escape_letter(*text++);
	return count;
}

/*
 * Escape the text since @start, which was formatted from @fmt and ends the record. The
 * kernel's own formats may contain line breaks. Their arguments may not, except for the
 * @intended breaks that helpers of TP_printk() wrote on purpose.
 */
void trace_seq_escape_line(struct trace_seq *s, size_t start, const char *fmt, size_t intended)
{
	size_t len = s->seq.len - start;
	bool ended = len && s->seq.buffer[s->seq.len - 1] == '\n';
	size_t inner = trace_count_breaks(s->seq.buffer + start, len - ended);

	if (likely(!inner) || inner + ended == trace_count_breaks(fmt, strlen(fmt)) + intended)
		return;
	escape_in_place(s, start, trailing_breaks(s, start));
}

/* The API of <linux/trace_seq.h>. It also accepts a trace_seq that is only zeroed. */

static size_t begin_append(struct trace_seq *s)
{
	if (unlikely(!s->seq.buffer))
		trace_seq_init(s);
	return s->seq.len;
}

/* After a seq_buf call: if the text did not fit, remove all of it and mark @s as full. */
static bool end_append(struct trace_seq *s, size_t start)
{
	if (likely(!s->full && !seq_buf_has_overflowed(&s->seq)))
		return true;
	s->seq.len = start;
	s->full = true;
	return false;
}

/**
 * trace_seq_acquire - append bytes that the caller will fill in
 * @s: the trace_seq to append to
 * @len: the number of bytes
 *
 * Return: the first of the bytes, or NULL if they do not fit or @s is already full.
 */
char *trace_seq_acquire(struct trace_seq *s, unsigned int len)
{
	char *to;

	begin_append(s);
	to = trace_seq_room(s, len);
	if (to)
		s->seq.len += len;
	return to;
}
EXPORT_SYMBOL(trace_seq_acquire);

/**
 * trace_seq_putmem - append bytes unchanged
 * @s: the trace_seq to append to
 * @mem: the bytes
 * @len: the number of bytes
 */
void trace_seq_putmem(struct trace_seq *s, const void *mem, unsigned int len)
{
	char *to = trace_seq_acquire(s, len);

	if (to)
		memcpy(to, mem, len);
}
EXPORT_SYMBOL_GPL(trace_seq_putmem);

/**
 * trace_seq_puts - append a string
 * @s: the trace_seq to append to
 * @text: the string; its NUL is not appended
 */
void trace_seq_puts(struct trace_seq *s, const char *text)
{
	trace_seq_putmem(s, text, strlen(text));
}
EXPORT_SYMBOL_GPL(trace_seq_puts);

/**
 * trace_seq_putc - append one character
 * @s: the trace_seq to append to
 * @c: the character
 */
void trace_seq_putc(struct trace_seq *s, unsigned char c)
{
	char *to = trace_seq_acquire(s, 1);

	if (to)
		*to = c;
}
EXPORT_SYMBOL_GPL(trace_seq_putc);

/**
 * trace_seq_putmem_hex - append memory as hexadecimal numbers
 * @s: the trace_seq to append to
 * @mem: the memory
 * @len: its size in bytes
 *
 * Each group of up to 8 bytes is printed as one number in the CPU's byte order,
 * followed by a space.
 */
void trace_seq_putmem_hex(struct trace_seq *s, const void *mem, unsigned int len)
{
	size_t start = begin_append(s);

	seq_buf_putmem_hex(&s->seq, mem, len);
	end_append(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_putmem_hex);

void trace_seq_format(struct trace_seq *s, struct sym_cache *names, const char *fmt, va_list args)
{
	size_t start = begin_append(s);
	va_list first_try;
	bool done;

	va_copy(first_try, args);
	done = trace_seq_try_format(s, names, fmt, first_try);
	va_end(first_try);
	if (done)
		return;
	seq_buf_vprintf(&s->seq, fmt, args);
	end_append(s, start);
}

/**
 * trace_seq_vprintf - append formatted text, with the arguments in a va_list
 * @s: the trace_seq to append to
 * @fmt: a format for vsnprintf()
 * @args: its arguments
 */
void trace_seq_vprintf(struct trace_seq *s, const char *fmt, va_list args)
{
	trace_seq_format(s, NULL, fmt, args);
}
EXPORT_SYMBOL_GPL(trace_seq_vprintf);

/**
 * trace_seq_printf - append formatted text
 * @s: the trace_seq to append to
 * @fmt: a format for vsnprintf()
 * @...: its arguments
 */
void trace_seq_printf(struct trace_seq *s, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	trace_seq_vprintf(s, fmt, args);
	va_end(args);
}
EXPORT_SYMBOL_GPL(trace_seq_printf);

/**
 * trace_seq_bprintf - append formatted text, with the arguments in binary form
 * @s: the trace_seq to append to
 * @fmt: a format for bstr_printf()
 * @args: its arguments, as vbin_printf() packed them
 */
void trace_seq_bprintf(struct trace_seq *s, const char *fmt, const u32 *args)
{
	size_t start = begin_append(s);

	seq_buf_bprintf(&s->seq, fmt, args);
	end_append(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_bprintf);

/**
 * trace_seq_bitmask - append a bitmap in hexadecimal, in comma-separated groups of 32 bits
 * @s: the trace_seq to append to
 * @mask: the bitmap
 * @bits: its size in bits
 */
void trace_seq_bitmask(struct trace_seq *s, const unsigned long *mask, int bits)
{
	trace_seq_printf(s, "%*pb", bits, mask);
}
EXPORT_SYMBOL_GPL(trace_seq_bitmask);

/**
 * trace_seq_bitmask_list - append the numbers of a bitmap's set bits, as in "0,2-5"
 * @s: the trace_seq to append to
 * @mask: the bitmap
 * @bits: its size in bits
 */
void trace_seq_bitmask_list(struct trace_seq *s, const unsigned long *mask, int bits)
{
	trace_seq_printf(s, "%*pbl", bits, mask);
}
EXPORT_SYMBOL_GPL(trace_seq_bitmask_list);

/**
 * trace_seq_path - append the name of a file, with newlines escaped in octal
 * @s: the trace_seq to append to
 * @path: the file
 *
 * Return: 1 if the name was appended. Otherwise 0, and @s is marked as full.
 */
int trace_seq_path(struct trace_seq *s, const struct path *path)
{
	size_t start = begin_append(s);

	seq_buf_path(&s->seq, path, "\n");
	return end_append(s, start);
}
EXPORT_SYMBOL_GPL(trace_seq_path);

/**
 * trace_seq_hex_dump - append a hex dump of one or more lines
 * @s: the trace_seq to append to
 * @prefix: the string that starts each line
 * @prefix_type: DUMP_PREFIX_NONE, DUMP_PREFIX_ADDRESS or DUMP_PREFIX_OFFSET
 * @row: bytes per line, 16 or 32
 * @group: bytes per number, 1, 2, 4 or 8
 * @mem: the memory to dump
 * @len: its size in bytes
 * @ascii: whether each line also shows its bytes as characters
 *
 * Return: 1 if the dump was appended. Otherwise 0, and @s is marked as full.
 */
int trace_seq_hex_dump(struct trace_seq *s, const char *prefix, int prefix_type, int row,
		       int group, const void *mem, size_t len, bool ascii)
{
	size_t start = begin_append(s);

	seq_buf_hex_dump(&s->seq, prefix, prefix_type, row, group, mem, len, ascii);
	return end_append(s, start);
}
EXPORT_SYMBOL(trace_seq_hex_dump);

/**
 * trace_seq_to_user - copy the next part of the text to user space
 * @s: the trace_seq, which remembers how much has been copied
 * @to: the destination
 * @count: the maximum number of bytes to copy
 *
 * Context: May sleep.
 * Return: the number of bytes copied, -EBUSY if all the text had already been
 * copied, or -EFAULT.
 */
int trace_seq_to_user(struct trace_seq *s, char __user *to, int count)
{
	int copied;

	begin_append(s);
	copied = seq_buf_to_user(&s->seq, to, s->readpos, count);
	s->readpos += max(copied, 0);
	return copied;
}
EXPORT_SYMBOL_GPL(trace_seq_to_user);

/* Move the text to @m. If it does not fit, it stays in @s so that the caller can retry. */
int trace_print_seq(struct seq_file *m, struct trace_seq *s)
{
	size_t len = begin_append(s);
	int err = seq_write(m, s->seq.buffer, len);

	if (!err)
		trace_seq_init(s);
	return err;
}
