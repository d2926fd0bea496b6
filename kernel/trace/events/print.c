// SPDX-License-Identifier: GPL-2.0
/* What an event's TP_printk() calls. */
#include <linux/ctype.h>
#include <linux/export.h>

#include "events/internal.h"
#include "lib/seq.h"

/* Close the string that began at @start in @p. One that did not fit reads as empty. */
static const char *finish(struct trace_seq *p, const char *start)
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

	trace_seq_puts(s, trace_event_name(call));
	trace_seq_lit(s, ": ");
	start = s->seq.len;
	va_start(args, fmt);
	trace_seq_vprintf(s, fmt, args);
	va_end(args);
	trace_seq_escape_line(s, start, fmt, iter->tmp_seq.line_breaks);

	/* A helper ran out of room, so a part of the line is missing. */
	s->full |= iter->tmp_seq.full;
}
EXPORT_SYMBOL(trace_event_printf);

const char *trace_print_symbols_seq(struct trace_seq *p, unsigned long value,
				    const struct trace_print_flags *names)
{
	const char *start = trace_seq_buffer_ptr(p);

	for (; names->name; names++)
		if (names->mask == value && *names->name)
			return names->name;
	trace_seq_printf(p, "0x%lx", value);
	return finish(p, start);
}
EXPORT_SYMBOL(trace_print_symbols_seq);

/* Bits that have no name come last, in hex. */
const char *trace_print_flags_seq(struct trace_seq *p, const char *between, unsigned long value,
				  const struct trace_print_flags *names)
{
	const char *start = trace_seq_buffer_ptr(p), *gap = "";

	for (; value && names->name; names++) {
		if (names->mask & ~value)
			continue;
		trace_seq_puts(p, gap);
		trace_seq_puts(p, names->name);
		value -= names->mask;
		gap = between ?: "";
	}
	if (value)
		trace_seq_printf(p, "%s0x%lx", gap, value);
	return finish(p, start);
}
EXPORT_SYMBOL(trace_print_flags_seq);

const char *trace_print_bitmask_seq(struct trace_seq *p, const void *mask, unsigned int bytes)
{
	const char *start = trace_seq_buffer_ptr(p);

	trace_seq_bitmask(p, mask, bytes * BITS_PER_BYTE);
	return finish(p, start);
}
EXPORT_SYMBOL_GPL(trace_print_bitmask_seq);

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
	return finish(p, start);
}
EXPORT_SYMBOL(trace_print_hex_seq);

const char *trace_print_array_seq(struct trace_seq *p, const void *array, int count, size_t size)
{
	const char *start = trace_seq_buffer_ptr(p);

	trace_seq_putc(p, '{');
	/* An injected record may claim any count. */
	for (int i = 0; i < count && !p->full; i++) {
		trace_seq_puts(p, i ? ",0x" : "0x");
		trace_seq_hex(p, load_number(array + i * size, size));
	}
	trace_seq_putc(p, '}');
	return finish(p, start);
}
EXPORT_SYMBOL(trace_print_array_seq);

const char *trace_print_hex_dump_seq(struct trace_seq *p, const char *prefix, int prefix_type,
				     int row, int group, const void *mem, size_t len, bool ascii)
{
	const char *start = trace_seq_buffer_ptr(p);

	trace_seq_putc(p, '\n');
	trace_seq_hex_dump(p, prefix, prefix_type, row, group, mem, len, ascii);
	p->line_breaks += trace_count_breaks(start, trace_seq_buffer_ptr(p) - start);
	return finish(p, start);
}
EXPORT_SYMBOL(trace_print_hex_dump_seq);
