// SPDX-License-Identifier: GPL-2.0
/* A probe event's fields and "print fmt", as clients that parse them expect. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/probes/internal.h"

#define TYPE_SIZE sizeof("__data_loc char[][64]")

static const char *address_name(const struct probe_event *event, unsigned int index)
{
	return event->nr_addresses == 1 ? "__probe_ip" : index ? "__probe_ret_ip" : "__probe_func";
}

static struct trace_event_fields make_field(const struct probe_field *field, char *type)
{
	bool is_signed = field->form == FORM_SIGNED || fetch_is_string(field);
	int len;

	if (fetch_is_string(field))
		len = sprintf(type, "__data_loc char[]");
	else
		len = sprintf(type, "%c%d", is_signed ? 's' : 'u', field->size * BITS_PER_BYTE);
	if (field->count)
		sprintf(type + len, "[%u]", field->count);

	return (struct trace_event_fields){
		.type = type, .name = field->name, .offset = field->offset,
		.size = field->size * fetch_nr_elems(field), .is_signed = is_signed,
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
	static const char letters[] = { [FORM_UNSIGNED] = 'u', [FORM_SIGNED] = 'd', [FORM_HEX] = 'x' };

	if (fetch_is_string(field))
		seq_puts(m, "\\\"%s\\\"");
	else if (field->form == FORM_SYMBOL)
		seq_puts(m, "%pS");
	else if (field->form == FORM_CHAR)
		seq_puts(m, "'%c'");
	else
		seq_printf(m, "%s%%%s%c", field->form == FORM_HEX ? "0x" : "",
			   field->size == sizeof(u64) ? "L" : "", letters[field->form]);
}

static void show_conversions(struct seq_file *m, const struct probe_field *field)
{
	seq_printf(m, " %s=", field->name);
	for (unsigned int i = 0; i < fetch_nr_elems(field); i++) {
		if (field->count)
			seq_putc(m, i ? ',' : '{');
		show_conversion(m, field);
	}
	if (field->count)
		seq_putc(m, '}');
}

static void show_values(struct seq_file *m, const struct probe_field *field)
{
	for (unsigned int i = 0; i < fetch_nr_elems(field); i++) {
		seq_printf(m, ", %s%s", fetch_is_string(field) ? "__get_str(" : "REC->", field->name);
		if (field->count)
			seq_printf(m, "[%u]", i);
		if (fetch_is_string(field))
			seq_putc(m, ')');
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
