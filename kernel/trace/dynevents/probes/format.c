// SPDX-License-Identifier: GPL-2.0
/* A probe event's fields and "print fmt", as clients that parse them expect. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"
#include "output/fields.h"

#define TYPE_SIZE sizeof("__data_loc char[][64]")

static const char *address_name(const struct probe_event *event, unsigned int index)
{
	return event->nr_addresses == 1 ? "__probe_ip" : index ? "__probe_ret_ip" : "__probe_func";
}

static int filter_type_of(const struct probe_field *field)
{
	if (field->form == FORM_IPV6)
		return FILTER_IPV6;
	if (field->form == FORM_IPV4 && !field->count)
		return FILTER_IPV4;
	return field->form == FORM_ERRNO ? FILTER_ERRNO : FILTER_OTHER;
}

/* libtraceevent needs the length to index an array. As on stock, other arrays have none. */
static unsigned int declared_length(const struct probe_field *field)
{
	if (field->form == FORM_IPV6)
		return field->size * field->count;
	return field->form == FORM_PORT || field->form == FORM_IPV4 ? field->count : 0;
}

static struct trace_event_fields make_field(const struct probe_field *field, char *type)
{
	bool is_signed = field->form == FORM_SIGNED || field->form == FORM_ERRNO || fetch_is_string(field);
	int len;

	if (fetch_is_string(field))
		len = sprintf(type, "__data_loc char[]");
	else
		len = sprintf(type, "%c%d", is_signed ? 's' : 'u', field->size * BITS_PER_BYTE);
	if (field->count)
		sprintf(type + len, "[%u]", field->count);
	if (field->form == FORM_IPV6)
		sprintf(type, "u8[%u]", declared_length(field));

	return (struct trace_event_fields){
		.type = type, .name = field->name, .offset = field->offset,
		.size = field->size * fetch_nr_elems(field), .is_signed = is_signed,
		.filter_type = filter_type_of(field), .len = declared_length(field),
	};
}

/* One allocation holds the table, followed by the type names. */
struct trace_event_fields *probe_event_make_fields(const struct probe_event *event)
{
	unsigned int rows = event->nr_addresses + event->count + 1;
	struct trace_event_fields *table;
	char *types;

	table = kcalloc(rows, sizeof(*table) + TYPE_SIZE, GFP_KERNEL);
	if (!table)
		return NULL;
	types = (char *)(table + rows);

	for (unsigned int i = 0; i < event->nr_addresses; i++)
		table[i] = (struct trace_event_fields){
			.type = "unsigned long", .name = address_name(event, i), .size = sizeof(long),
			.offset = offsetof(struct probe_record, addresses[i]),
		};
	for (unsigned int i = 0; i < event->count; i++)
		table[event->nr_addresses + i] = make_field(&event->args[i], types + i * TYPE_SIZE);
	return table;
}

static void show_conversion(struct seq_file *m, const struct probe_field *field)
{
	static const char letters[] = {
		[FORM_UNSIGNED] = 'u', [FORM_SIGNED] = 'd', [FORM_HEX] = 'x', [FORM_PORT] = 'u',
	};

	if (fetch_is_string(field))
		seq_puts(m, "\\\"%s\\\"");
	else if (field->form == FORM_SYMBOL)
		seq_puts(m, "%pS");
	else if (field->form == FORM_ERRNO)
		seq_puts(m, "%s%.0lld");
	else if (field->form == FORM_IPV4)
		seq_puts(m, "%u.%u.%u.%u");
	else if (field->form == FORM_CHAR)
		seq_puts(m, "'%c'");
	else
		seq_printf(m, "%s%%%s%c", field->form == FORM_HEX ? "0x" : "",
			   field->size == sizeof(u64) ? "L" : "", letters[field->form]);
}

static void show_conversions(struct seq_file *m, const struct probe_field *field)
{
	seq_printf(m, " %s=", field->name);
	if (field->form == FORM_IPV6)
		return seq_puts(m, "%pI6c");
	for (unsigned int i = 0; i < fetch_nr_elems(field); i++) {
		if (field->count)
			seq_putc(m, i ? ',' : '{');
		show_conversion(m, field);
	}
	if (field->count)
		seq_putc(m, '}');
}

/* The runs of numbers that may have names, with 0. */
static const struct { int first, last; } errno_runs[] = { { 0, 139 }, { ERESTARTSYS, ENOGRACE } };

/* libtraceevent compares without a sign. */
static void show_errno_test(struct seq_file *m, const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(errno_runs); i++)
		seq_printf(m, "%s((u64)(%d - REC->%s) <= %d)", i ? " || " : ", (", -errno_runs[i].first, name,
			   errno_runs[i].last - errno_runs[i].first);
	seq_putc(m, ')');
}

/*
 * A name and a number, of which one prints as nothing: the name is empty, or the number is a 0
 * with a precision of 0. libtraceevent finds only positive keys in a table.
 */
static void show_errno(struct seq_file *m, const char *name)
{
	show_errno_test(m, name);
	seq_printf(m, " ? __print_symbolic(0 - REC->%s", name);
	for (int i = 0; i < ARRAY_SIZE(errno_runs); i++) {
		for (int number = errno_runs[i].first; number <= errno_runs[i].last; number++) {
			if (errno_name(-number))
				seq_printf(m, ", { %d, \"%s\" }", number, errno_name(-number));
			else
				seq_printf(m, ", { %d, \"%d\" }", number, -number);
		}
	}
	seq_puts(m, ") : \"\"");
	show_errno_test(m, name);
	seq_printf(m, " ? 0 : REC->%s", name);
}

static void show_values(struct seq_file *m, const struct probe_field *field)
{
	if (field->form == FORM_ERRNO)
		return show_errno(m, field->name);
	if (field->form == FORM_IPV6)
		return seq_printf(m, ", REC->%s", field->name);

	for (unsigned int i = 0; i < fetch_nr_elems(field); i++) {
		char index[sizeof("[255]")] = "";

		if (field->count)
			snprintf(index, sizeof(index), "[%u]", (u8)i);
		if (fetch_is_string(field))
			seq_printf(m, ", __get_str(%s%s)", field->name, index);
		else if (field->form != FORM_IPV4)
			seq_printf(m, ", REC->%s%s", field->name, index);
		else
			for (int shift = 24; shift >= 0; shift -= BITS_PER_BYTE)
				seq_printf(m, ", (REC->%s%s >> %d) & 255", field->name, index, shift);
	}
}

void probe_event_show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	static const char *const addresses[] = { "", "(%lx)", "(%lx <- %lx)" };
	const struct probe_event *event = probe_event_of(call);
	const struct probe_field *field;

	seq_printf(m, "\"%s", addresses[event->nr_addresses]);
	for_each_probe_field(field, event)
		show_conversions(m, field);
	seq_putc(m, '"');

	for (unsigned int i = 0; i < event->nr_addresses; i++)
		seq_printf(m, ", REC->%s", address_name(event, i));
	for_each_probe_field(field, event)
		show_values(m, field);
}
