// SPDX-License-Identifier: GPL-2.0
/* Printing a probe's record. It may have been injected, so nothing in it is trusted. */
#include "dynevents/probes/internal.h"
#include "output/fields.h"
#include "output/output.h"

static void print_hex(struct trace_seq *s, u64 value)
{
	trace_seq_lit(s, "0x");
	trace_seq_hex(s, value);
}

static void print_addr(struct text_reader *reader, const struct probe_event *event,
		       unsigned long ip, bool with_offset)
{
	if (event->kind->user) {
		print_hex(&reader->iter.seq, ip);
		return;
	}
	trace_output_sym(reader, ip, with_offset ? SYM_OFFSET : SYM_BARE);
	if (unlikely(text_option(reader, OPT_SYM_ADDR)))
		trace_seq_printf(&reader->iter.seq, " <%0*lx>", (int)(2 * sizeof(ip)), ip);
}

static void print_place(struct text_reader *reader, const struct probe_event *event)
{
	const void *addresses = ((const struct probe_record *)reader->iter.ent)->addresses;
	struct trace_seq *s = &reader->iter.seq;

	if (event->nr_addresses == 2) {
		print_addr(reader, event, load_number(addresses + sizeof(long), sizeof(long)), true);
		trace_seq_lit(s, " <- ");
	}
	if (event->nr_addresses)
		print_addr(reader, event, load_number(addresses, sizeof(long)),
			   event->nr_addresses == 1);
	else
		trace_seq_puts(s, event->place);
}

/*
 * Print a newline as "\x0a": scripts pass this text to echo, and in some shells that would turn
 * "\n" back into a newline.
 */
static void print_escaped(struct trace_seq *s, const char *text, size_t len)
{
	for (const char *end = text + len, *stop; text < end; text = stop + 1) {
		stop = memchr(text, '\n', end - text) ?: end;
		trace_seq_escaped(s, text, stop - text);
		if (stop < end)
			trace_seq_lit(s, "\\x0a");
	}
}

static void print_string(struct trace_iterator *iter, u32 word)
{
	unsigned int offset = (u16)word, size = word >> 16;
	const char *text = (const char *)iter->ent + offset;

	if (!size || offset + size > iter->ent_size) {
		trace_seq_lit(&iter->seq, "(fault)");
		return;
	}
	trace_seq_putc(&iter->seq, '"');
	print_escaped(&iter->seq, text, strnlen(text, size));
	trace_seq_putc(&iter->seq, '"');
}

static void print_element(struct text_reader *reader, const struct probe_field *field, const void *at)
{
	struct trace_seq *s = &reader->iter.seq;
	u64 value = load_number(at, field->size);

	switch (field->form) {
	case FORM_ERRNO:
		if (errno_name(value)) {
			trace_seq_puts(s, errno_name(value));
			break;
		}
		fallthrough;
	case FORM_SIGNED:
		value = sign_extend64(value, field->size * BITS_PER_BYTE - 1);
		if ((s64)value < 0) {
			trace_seq_putc(s, '-');
			value = -value;
		}
		fallthrough;
	case FORM_UNSIGNED:
	case FORM_PORT:
		trace_seq_dec(s, value, 0);
		break;
	case FORM_HEX:
		print_hex(s, value);
		break;
	case FORM_CHAR:
		trace_seq_putc(s, '\'');
		print_escaped(s, at, 1);
		trace_seq_putc(s, '\'');
		break;
	case FORM_SYMBOL:
		trace_output_sym(reader, value, SYM_OFFSET);
		break;
	case FORM_IPV4:
		trace_seq_printf(s, "%pI4h", at);
		break;
	default:
		print_string(&reader->iter, value);
	}
}

static void print_arg(struct text_reader *reader, const struct probe_field *field)
{
	const void *at = (const void *)reader->iter.ent + field->offset;
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_putc(s, ' ');
	trace_seq_puts(s, field->name);
	trace_seq_putc(s, '=');
	if (unlikely(field->form == FORM_IPV6))
		return trace_seq_printf(s, "%pI6c", at);
	for (unsigned int i = 0; i < fetch_nr_elems(field); i++, at += field->size) {
		if (field->count)
			trace_seq_putc(s, i ? ',' : '{');
		print_element(reader, field, at);
	}
	if (field->count)
		trace_seq_putc(s, '}');
}

static void print_probe(struct trace_iterator *iter, struct trace_event *printer)
{
	const struct trace_event_call *call = container_of(printer, struct trace_event_call, event);
	const struct probe_event *event = probe_event_of(call);
	struct text_reader *reader = text_reader_of(iter);
	const struct probe_field *field;

	if (unlikely(iter->ent_size < event->size)) {
		trace_output_fields(iter, call->name, event->dynamic.fields);
		return;
	}
	trace_seq_puts(&iter->seq, call->name);
	trace_seq_lit(&iter->seq, ": (");
	print_place(reader, event);
	trace_seq_putc(&iter->seq, ')');
	for_each_probe_field(field, event)
		print_arg(reader, field);
	trace_seq_putc(&iter->seq, '\n');
}

const struct trace_event_functions probe_printer = { .trace = print_probe };
