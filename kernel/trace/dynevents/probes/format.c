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

static struct trace_event_fields describe(const struct probe_field *shape, char *type)
{
	bool is_signed = shape->form == FORM_SIGNED || fetch_is_string(shape);
	int len;

	if (fetch_is_string(shape))
		len = sprintf(type, "__data_loc char[]");
	else
		len = sprintf(type, "%c%d", is_signed ? 's' : 'u', shape->size * BITS_PER_BYTE);
	if (shape->count)
		sprintf(type + len, "[%u]", shape->count);

	return (struct trace_event_fields){
		.type = type, .name = shape->name, .offset = shape->offset,
		.size = shape->size * fetch_nr_elems(shape), .is_signed = is_signed,
	};
}

/* One allocation, with the types' names after the table. */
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
		table[event->nr_addresses + i] = describe(&event->shapes[i], types + i * TYPE_SIZE);
	return table;
}

static void show_conversion(struct seq_file *m, const struct probe_field *shape)
{
	static const char letters[] = { [FORM_UNSIGNED] = 'u', [FORM_SIGNED] = 'd', [FORM_HEX] = 'x' };

	if (fetch_is_string(shape))
		seq_puts(m, "\\\"%s\\\"");
	else if (shape->form == FORM_SYMBOL)
		seq_puts(m, "%pS");
	else if (shape->form == FORM_CHAR)
		seq_puts(m, "'%c'");
	else
		seq_printf(m, "%s%%%s%c", shape->form == FORM_HEX ? "0x" : "",
			   shape->size == sizeof(u64) ? "L" : "", letters[shape->form]);
}

static void show_conversions(struct seq_file *m, const struct probe_field *shape)
{
	seq_printf(m, " %s=", shape->name);
	for (unsigned int i = 0; i < fetch_nr_elems(shape); i++) {
		if (shape->count)
			seq_putc(m, i ? ',' : '{');
		show_conversion(m, shape);
	}
	if (shape->count)
		seq_putc(m, '}');
}

static void show_values(struct seq_file *m, const struct probe_field *shape)
{
	for (unsigned int i = 0; i < fetch_nr_elems(shape); i++) {
		seq_printf(m, ", %s%s", fetch_is_string(shape) ? "__get_str(" : "REC->", shape->name);
		if (shape->count)
			seq_printf(m, "[%u]", i);
		if (fetch_is_string(shape))
			seq_putc(m, ')');
	}
}

void probe_event_show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	static const char *const addresses[] = { "", "(%lx)", "(%lx <- %lx)" };
	const struct probe_event *event = probe_event_of(call);
	const struct probe_field *shape;

	seq_printf(m, "\"%s", addresses[event->nr_addresses]);
	for_each_probe_field(shape, event)
		show_conversions(m, shape);
	seq_putc(m, '"');

	for (unsigned int i = 0; i < event->nr_addresses; i++)
		seq_printf(m, ", REC->%s", address_name(event, i));
	for_each_probe_field(shape, event)
		show_values(m, shape);
}
