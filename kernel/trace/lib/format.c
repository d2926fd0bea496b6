// SPDX-License-Identifier: GPL-2.0
/*
 * A quicker vsnprintf() for a trace_seq. It copies text by the word, and writes the
 * usual forms of numbers, strings and symbols by itself. Other forms of %p go to snprintf() one by
 * one. For anything else, and near the end of the buffer, it gives up and the caller starts over
 * with vsnprintf().
 *
 * A constant format is parsed only once, and kept in the reader's cache as a list of steps.
 */
#include <asm/word-at-a-time.h>
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/hash.h>
#include <linux/hex.h>
#include <linux/module.h>
#include <linux/wordpart.h>
#include <asm/sections.h>

#include "lib/format.h"
#include "lib/seq.h"
#include "lib/symbol_cache.h"

#define MAX_WIDTH	64
/* The room that any one step may use without checking. */
#define SLACK		(2 * MAX_WIDTH)

/* Copies *@from up to its end or to a @stop. Returns NULL once @to has passed @limit. */
static __always_inline char *copy_until(char *to, const char *limit, const char **from, char stop)
{
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;

	for (; likely(to <= limit); to += sizeof(long), *from += sizeof(long)) {
		unsigned long word = load_unaligned_zeropad(*from), other = word ^ REPEAT_BYTE(stop);
		unsigned long ends, stops, count;

		put_unaligned(word, (unsigned long *)to);
		if (!(has_zero(word, &ends, &constants) | has_zero(other, &stops, &constants)))
			continue;
		count = find_zero(create_zero_mask(prep_zero_mask(word, ends, &constants) |
						   prep_zero_mask(other, stops, &constants)));
		*from += count;
		return to + count;
	}
	return NULL;
}

/* Widens the text from @start to @end with spaces, or with zeroes after @kept bytes of prefix. */
static noinline char *pad(char *start, char *end, struct conversion how, int kept)
{
	int missing = abs(how.width) - (end - start);

	if (missing <= 0)
		return end;
	if (how.width < 0) {
		memset(end, ' ', missing);
		return end + missing;
	}
	start += how.zeroes ? kept : 0;
	memmove(start + missing, start, end - start);
	memset(start, how.zeroes ? '0' : ' ', missing);
	return end + missing;
}

/* Writes the last @count of @value's eight hexadecimal digits, and may write 8 bytes. */
static __always_inline char *put_hex_word(char *to, u32 value, unsigned int count)
{
	u64 digits = value;

	/* Spread the digits over the bytes, and add 39 more to those that are letters. */
	digits = (digits | digits << 16) & 0x0000ffff0000ffff;
	digits = (digits | digits << 8) & 0x00ff00ff00ff00ff;
	digits = (digits | digits << 4) & REPEAT_BYTE(0x0f);
	digits += REPEAT_BYTE('0') + ((digits + REPEAT_BYTE(6)) >> 4 & REPEAT_BYTE(1)) * ('a' - '0' - 10);
	put_unaligned_be64(digits << (8 - count) * BITS_PER_BYTE, to);
	return to + count;
}

static __always_inline char *put_hex(char *to, u64 value)
{
	unsigned int count;

	if (value < 16) {
		*to = hex_asc[value];
		return to + 1;
	}
	count = __fls(value) / 4 + 1;
	if (count > 8) {
		to = put_hex_word(to, value >> 32, count - 8);
		count = 8;
	}
	return put_hex_word(to, value, count);
}

static __always_inline char *put_decimal(char *to, u64 value)
{
	u32 high = (u32)value / 100;

	if (value < 10) {
		*to = '0' + value;
		return to + 1;
	}
	if (value >= 10000)
		return trace_fmt_dec(to, value, 0);
	if (high >= 10)
		to = trace_fmt_pair(to, high);
	else if (high)
		*to++ = '0' + high;
	return trace_fmt_pair(to, value - high * 100);
}

/* @percent is where the conversion begins. Returns NULL if there is no room. */
static noinline char *put_pointer(struct trace_seq *s, char *to, struct sym_cache *names,
				  const char *percent, void *pointer)
{
	const char *spec = strchr(percent, 'p') + 1;
	char fmt[16] = "%p";
	size_t len = 0;

	while (isalnum(spec[len]))
		len++;
	trace_seq_advance(s, to);
	if (IS_ENABLED(CONFIG_KALLSYMS) && names && len == 1 && tolower(*spec) == 's') {
		trace_sym_print(names, s, (unsigned long)pointer, *spec == 'S' ? SYM_OFFSET : SYM_MODULE);
	} else if (len < sizeof(fmt) - 2) {
		memcpy(fmt + 2, spec, len);
		seq_buf_printf(&s->seq, fmt, pointer);
	} else {
		return NULL;
	}
	return s->full || seq_buf_buffer_left(&s->seq) < SLACK ? NULL : trace_seq_buffer_ptr(s);
}

static const u8 kinds[256] = {
	['x'] = CONVERT_HEX, ['d'] = CONVERT_SIGNED, ['i'] = CONVERT_SIGNED, ['u'] = CONVERT_UNSIGNED,
	['s'] = CONVERT_STRING, ['c'] = CONVERT_CHAR, ['p'] = CONVERT_POINTER,
};

/* @fmt is what follows a %. Returns what follows the conversion, unless that is CONVERT_NONE. */
static __always_inline const char *parse_conversion(const char *fmt, struct conversion *how)
{
	bool left = false;

	*how = (struct conversion){};
	if (*fmt <= '9') {
		for (; *fmt == '-' || *fmt == '0' || *fmt == '#'; fmt++) {
			left |= *fmt == '-';
			how->zeroes |= *fmt == '0';
			how->prefixed |= *fmt == '#';
		}
		for (; isdigit(*fmt) && how->width < MAX_WIDTH / 10; fmt++)
			how->width = how->width * 10 + *fmt - '0';
		if (left)
			how->width = -how->width;
	}
	if (*fmt == 'l' || *fmt == 'z' || *fmt == 'L') {
		how->is_long = true;
		fmt += *fmt == 'l' && fmt[1] == 'l' ? 2 : 1;
	}
	how->kind = kinds[(u8)*fmt++];
	if (how->kind == CONVERT_POINTER) {
		if (left || how->width || how->zeroes || how->prefixed)
			how->kind = CONVERT_NONE;
		while (isalnum(*fmt))
			fmt++;
	} else if (how->kind == CONVERT_STRING || how->kind == CONVERT_CHAR) {
		how->zeroes = false;
	}
	return fmt;
}

/* On these machines every integer or pointer takes one word of a va_list. */
static __always_inline u64 as_unsigned(unsigned long arg, const struct conversion *how)
{
	return how->is_long ? arg : (u32)arg;
}

/* Prints @arg, whose conversion begins at @percent in its format. Returns NULL to give up. */
static __always_inline char *convert(struct trace_seq *s, struct sym_cache *names, char *to,
				     const char *limit, const struct conversion *how,
				     const char *percent, unsigned long arg)
{
	const char *text = (const char *)arg;
	char *start = to;
	int kept = 0;

	if (how->kind == CONVERT_HEX) {
		if (unlikely(how->prefixed)) {
			to = trace_fmt_lit(to, "0x");
			kept = 2;
		}
		to = put_hex(to, as_unsigned(arg, how));
	} else if (how->kind == CONVERT_SIGNED) {
		arg = how->is_long ? arg : (s32)arg;
		if (unlikely((long)arg < 0)) {
			*to++ = '-';
			kept = 1;
			arg = -arg;
		}
		to = put_decimal(to, arg);
	} else if (how->kind == CONVERT_STRING) {
		if (unlikely(arg < PAGE_SIZE || IS_ERR(text)))
			return NULL;
		to = copy_until(to, limit, &text, '\0');
	} else if (how->kind == CONVERT_UNSIGNED) {
		to = put_decimal(to, as_unsigned(arg, how));
	} else if (how->kind == CONVERT_POINTER) {
		to = put_pointer(s, to, names, percent, (void *)arg);
	} else {
		*to++ = arg;
	}
	return unlikely(how->width) && to ? pad(start, to, *how, kept) : to;
}

static __always_inline const char *limit_of(const struct trace_seq *s)
{
	return s->seq.buffer + s->seq.size - SLACK;
}

static noinline char *parse_and_run(struct trace_seq *s, struct sym_cache *names, const char *fmt,
				    va_list args)
{
	const char *limit = limit_of(s);
	char *to = trace_seq_buffer_ptr(s);

	while (to && (to = copy_until(to, limit, &fmt, '%')) && *fmt) {
		const char *percent = fmt;
		struct conversion how;

		fmt = parse_conversion(fmt + 1, &how);
		if (how.kind == CONVERT_NONE)
			return NULL;
		to = convert(s, names, to, limit, &how, percent, va_arg(args, unsigned long));
	}
	return to;
}

static __always_inline char *run_steps(struct trace_seq *s, struct sym_cache *names, const char *fmt,
				       const struct format_step *step, va_list args)
{
	const char *limit = limit_of(s);
	char *to = trace_seq_buffer_ptr(s);

	for (; likely(to && to + step->len <= limit); step++) {
		const char *text = fmt + step->start;
		unsigned long len = step->len;

		for (unsigned long at = 0; at < len; at += sizeof(long))
			put_unaligned(load_unaligned_zeropad(text + at), (unsigned long *)(to + at));
		if (step->how.kind == CONVERT_NONE)
			return to + len;
		to = convert(s, names, to + len, limit, &step->how, text + len, va_arg(args, unsigned long));
	}
	return NULL;
}

static bool compile(const char *fmt, struct format_step *steps)
{
	const char *at = fmt;

	for (struct format_step *step = steps; step < steps + FORMAT_STEPS; step++) {
		const char *end = strchrnul(at, '%');

		if (end - fmt > U16_MAX)
			break;
		*step = (struct format_step){ .start = at - fmt, .len = end - at };
		if (!*end)
			return true;
		at = parse_conversion(end + 1, &step->how);
		if (step->how.kind == CONVERT_NONE)
			break;
	}
	return false;
}

static noinline void cache_format(struct compiled_format *slot, const char *fmt)
{
	slot->fmt = fmt;
	slot->usable = (is_kernel_rodata((unsigned long)fmt) || is_module_address((unsigned long)fmt)) &&
		       compile(fmt, slot->steps);
}

static __always_inline char *format(struct trace_seq *s, struct sym_cache *names, const char *fmt,
				    va_list args)
{
	struct compiled_format *slot;

	if (!names)
		return parse_and_run(s, names, fmt, args);
	slot = &trace_sym_cache_formats(names)[hash_ptr(fmt, FORMAT_SLOT_BITS)];
	if (unlikely(slot->fmt != fmt))
		cache_format(slot, fmt);
	return slot->usable ? run_steps(s, names, fmt, slot->steps, args) : parse_and_run(s, names, fmt, args);
}

/*
 * Returns whether it has appended the text, and a NUL that does not count. Otherwise @s is as it
 * was, and @args is used up. @names may be NULL.
 */
bool trace_seq_try_format(struct trace_seq *s, struct sym_cache *names, const char *fmt, va_list args)
{
	size_t start = s->seq.len;
	char *end;

	if (unlikely(s->full || s->seq.size < SLACK))
		return false;
	end = format(s, names, fmt, args);
	if (likely(end)) {
		*end = '\0';
		trace_seq_advance(s, end);
		return true;
	}
	s->seq.len = start;
	s->full = false;
	return false;
}

/* trace_seq_puts(), for a text that is likely to be short. */
void trace_seq_word(struct trace_seq *s, const char *text)
{
	const char *from = text;
	char *end = s->full || s->seq.size < SLACK ? NULL :
		    copy_until(trace_seq_buffer_ptr(s), limit_of(s), &from, '\0');

	if (likely(end))
		trace_seq_advance(s, end);
	else
		trace_seq_puts(s, text);
}
