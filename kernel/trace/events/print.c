// SPDX-License-Identifier: GPL-2.0
/* The helpers that an event's TP_printk() expands to. */
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/hex.h>

#include "events/internal.h"
#include "lib/seq.h"

/* Terminate the string that began at @start in @p. Returns "" if it did not fit. */
static const char *end_string(struct trace_seq *p, const char *start)
{
	trace_seq_putc(p, '\0');
	return p->full ? "" : start;
}

/* @fmt with "%px" for each plain "%p", for when the hash-ptr option is off. */
static const char *unhashed(struct trace_seq *p, const char *fmt)
{
	const char *start = trace_seq_buffer_ptr(p);

	for (const char *c = fmt; *c; c++) {
		trace_seq_putc(p, *c);
		if (*c != '%' || !c[1])
			continue;
		trace_seq_putc(p, *++c);
		if (*c == 'p' && !isalnum(c[1]))
			trace_seq_putc(p, 'x');
	}
	trace_seq_putc(p, '\0');
	return p->full ? fmt : start;
}

/**
 * trace_event_printf - print a record as its event's name and TP_printk() text
 * @iter: has the record, and receives the text in its @seq
 * @event: the event of the record
 * @fmt: the format, with its newline
 * @...: the arguments of @fmt
 *
 * If the record points to a string that the kernel cannot read, its fields are printed
 * instead.
 */
void trace_event_printf(struct trace_iterator *iter, struct trace_event *event,
			const char *fmt, ...)
{
	struct trace_event_call *call = container_of(event, struct trace_event_call, event);
	struct trace_seq *s = &iter->seq;
	va_list args;
	size_t start;

	if (unlikely(call->flags & TRACE_EVENT_FL_STRING_PTR) &&
	    trace_output_has_stale_str(call, iter->ent)) {
		trace_output_fields(iter, trace_event_name(call), event_fields(call));
		return;
	}
	if (unlikely(!option_bit_on(iter->tr, OPT_HASH_PTR)))
		fmt = unhashed(&iter->tmp_seq, fmt);

	trace_seq_word(s, trace_event_name(call));
	trace_seq_lit(s, ": ");
	start = s->seq.len;
	va_start(args, fmt);
	trace_seq_format(s, iter->names, fmt, args);
	va_end(args);
	trace_seq_escape_line(s, start, fmt, iter->tmp_seq.line_breaks);

	/* A helper ran out of room, so a part of the line is missing. */
	s->full |= iter->tmp_seq.full;
}
EXPORT_SYMBOL(trace_event_printf);

/**
 * trace_print_symbols_seq - look up the name of a value, for __print_symbolic()
 * @p: temporary space for the string
 * @value: the value
 * @names: values and their names
 * @count: the size of @names; a NULL name ends them earlier
 *
 * Return: The name or, if there is none, the value in hex, built in @p.
 */
const char *trace_print_symbols_seq(struct trace_seq *p, unsigned long value,
				    const struct trace_print_flags *names, size_t count)
{
	const char *start = trace_seq_buffer_ptr(p);

	for (; count && names->name; count--, names++)
		if (names->mask == value && *names->name)
			return names->name;
	trace_seq_printf(p, "0x%lx", value);
	return end_string(p, start);
}
EXPORT_SYMBOL(trace_print_symbols_seq);

/**
 * trace_print_flags_seq - format a value as flag names, for __print_flags()
 * @p: temporary space for the string
 * @between: the separator, or NULL for none
 * @value: the flags. Bits that have no name are printed last, in hex.
 * @names: masks and their names
 * @count: the size of @names; a NULL name ends them earlier
 *
 * Return: The string, built in @p; empty if it did not fit.
 */
const char *trace_print_flags_seq(struct trace_seq *p, const char *between, unsigned long value,
				  const struct trace_print_flags *names, size_t count)
{
	const char *start = trace_seq_buffer_ptr(p), *gap = "";

	for (; value && count && names->name; count--, names++) {
		if (names->mask & ~value)
			continue;
		trace_seq_puts(p, gap);
		trace_seq_puts(p, names->name);
		value -= names->mask;
		gap = between ?: "";
	}
	if (value)
		trace_seq_printf(p, "%s0x%lx", gap, value);
	return end_string(p, start);
}
EXPORT_SYMBOL(trace_print_flags_seq);

/**
 * trace_print_bitmask_seq - format a bitmap, for __get_bitmask()
 * @iter: has the temporary space for the string, and the option bitmask-list
 * @mask: the bitmap
 * @bytes: its size
 *
 * Return: The bits in hex or as a list; empty if that did not fit.
 */
const char *trace_print_bitmask_seq(struct trace_iterator *iter, const void *mask, unsigned int bytes)
{
	struct trace_seq *p = &iter->tmp_seq;
	const char *start = trace_seq_buffer_ptr(p);

	if (option_bit_on(iter->tr, OPT_BITMASK_LIST))
		trace_seq_bitmask_list(p, mask, bytes * BITS_PER_BYTE);
	else
		trace_seq_bitmask(p, mask, bytes * BITS_PER_BYTE);
	return end_string(p, start);
}
EXPORT_SYMBOL_GPL(trace_print_bitmask_seq);

/**
 * trace_print_hex_seq - format bytes in hex, for __print_hex() and __print_hex_str()
 * @p: temporary space for the string
 * @mem: the bytes
 * @len: their number
 * @joined: true to leave out the space between bytes
 *
 * Return: The string, built in @p; empty if it did not fit.
 */
const char *trace_print_hex_seq(struct trace_seq *p, const unsigned char *mem, int len,
				bool joined)
{
	const char *start = trace_seq_buffer_ptr(p);

	for (int i = 0; i < len && !p->full; i++) {
		char *to;

		if (i && !joined)
			trace_seq_putc(p, ' ');
		to = trace_seq_acquire(p, 2);
		if (to)
			hex_byte_pack(to, mem[i]);
	}
	return end_string(p, start);
}
EXPORT_SYMBOL(trace_print_hex_seq);

/**
 * trace_print_array_seq - format an array as "{0x1,0x2}", for __print_array()
 * @p: temporary space for the string
 * @array: the elements
 * @count: their number
 * @size: the size of each: 1, 2, 4 or 8
 *
 * Return: The string, built in @p; empty if it did not fit.
 */
const char *trace_print_array_seq(struct trace_seq *p, const void *array, int count, size_t size)
{
	const char *start = trace_seq_buffer_ptr(p);

	trace_seq_putc(p, '{');
	/* An injected record may have any count, so stop when @p is full. */
	for (int i = 0; i < count && !p->full; i++) {
		trace_seq_puts(p, i ? ",0x" : "0x");
		trace_seq_hex(p, load_number(array + i * size, size));
	}
	trace_seq_putc(p, '}');
	return end_string(p, start);
}
EXPORT_SYMBOL(trace_print_array_seq);

/**
 * trace_print_hex_dump_seq - format a hex dump on new lines, for __print_hex_dump()
 * @p: temporary space for the string
 * @prefix: the text at the start of each line
 * @prefix_type: DUMP_PREFIX_NONE, DUMP_PREFIX_OFFSET or DUMP_PREFIX_ADDRESS
 * @row: bytes per line: 16 or 32
 * @group: bytes per number: 1, 2, 4 or 8
 * @mem: the bytes
 * @len: their number
 * @ascii: true to add a column of characters
 *
 * Return: The string, built in @p; empty if it did not fit.
 */
const char *trace_print_hex_dump_seq(struct trace_seq *p, const char *prefix, int prefix_type,
				     int row, int group, const void *mem, size_t len, bool ascii)
{
	const char *start = trace_seq_buffer_ptr(p);

	trace_seq_putc(p, '\n');
	trace_seq_hex_dump(p, prefix, prefix_type, row, group, mem, len, ascii);
	p->line_breaks += trace_count_breaks(start, trace_seq_buffer_ptr(p) - start);
	return end_string(p, start);
}
EXPORT_SYMBOL(trace_print_hex_dump_seq);
