// SPDX-License-Identifier: GPL-2.0
/*
 * An event's format file. Clients evaluate its "print fmt" themselves and cannot resolve an
 * enum or a sizeof. So the names in the eval maps, which come from TRACE_DEFINE_ENUM() and
 * TRACE_DEFINE_SIZEOF(), are printed as numbers.
 */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "events/files.h"
#include "events/internal.h"

/* The eval maps of the kernel, or of one module. */
struct eval_map_set {
	struct list_head link;
	struct module *mod;
	unsigned int count;
	const struct trace_eval_map *maps[] __counted_by(count);
};

static LIST_HEAD(all_eval_maps);

int event_eval_maps_add(struct trace_eval_map **maps, unsigned int count, struct module *mod)
{
	struct eval_map_set *set;

	if (!count)
		return 0;
	set = kvmalloc(struct_size(set, maps, count), GFP_KERNEL);
	if (!set)
		return -ENOMEM;
	set->mod = mod;
	set->count = count;
	memcpy(set->maps, maps, flex_array_size(set, maps, count));
	list_add(&set->link, &all_eval_maps);
	return 0;
}

void event_eval_maps_remove(struct module *mod)
{
	struct eval_map_set *set;

	list_for_each_entry(set, &all_eval_maps, link) {
		if (set->mod == mod) {
			list_del(&set->link);
			kvfree(set);
			return;
		}
	}
}

static bool is_name_char(char c)
{
	return isalnum(c) || c == '_';
}

/* The eval map whose name @text begins with, or NULL. */
static const struct trace_eval_map *eval_map_at(const struct trace_event_call *call,
						const char *text)
{
	struct eval_map_set *set;

	list_for_each_entry(set, &all_eval_maps, link) {
		for (unsigned int i = 0; set->mod == call->module && i < set->count; i++) {
			const struct trace_eval_map *map = set->maps[i];
			size_t len = *map->eval_string == *text ?
				     str_has_prefix(text, map->eval_string) : 0;

			if (len && !is_name_char(text[len]) && !strcmp(map->system, event_system(call)))
				return map;
		}
	}
	return NULL;
}

/* A token is a string, a name with the members that follow it, a number, or any other character. */
static size_t token_length(const char *text)
{
	const char *c = text;

	if (*c == '"') {
		for (c++; *c && *c != '"'; c++)
			c += *c == '\\' && c[1];
		return c - text + !!*c;
	}
	while (is_name_char(*c)) {
		c++;
		c += *c == '.' ? 1 : str_has_prefix(c, "->");
	}
	return c - text ?: 1;
}

static void show_print_fmt(struct seq_file *m, const struct trace_event_call *call)
{
	for (const char *text = call->print_fmt; *text;) {
		const struct trace_eval_map *map = NULL;
		size_t len = token_length(text);

		if (is_name_char(*text) && !isdigit(*text))
			map = eval_map_at(call, text);
		if (map)
			seq_printf(m, "%ld", map->eval_value);
		else
			seq_write(m, text, len);
		text += map ? strlen(map->eval_string) : len;
	}
}

/* An array is declared as in C, except that a __data_loc field keeps its brackets in the type. */
void event_show_fields(struct seq_file *m, const struct trace_event_fields *table)
{
	const struct trace_event_fields *field;

	for_each_field(field, table) {
		const char *type = field->type;
		const char *end = strchrnul(type, field->location == FIELD_DATA_LOC ? '\0' : '[');

		if (field->is_copy && !TRACE_SYSCALL_DECLARES_COPIES)
			continue;
		seq_printf(m, "\tfield:%.*s %s", (int)(end - type), type, field->name);
		if (*end && field->len)
			seq_printf(m, "[%u]", field->len);
		else if (*end)
			seq_puts(m, "[]");
		seq_printf(m, ";\toffset:%u;\tsize:%u;\tsigned:%d;\n", field->offset, field->size,
			   field->is_signed);
	}
	seq_putc(m, '\n');
}

void event_show_format(struct seq_file *m, const struct trace_event_call *call)
{
	lockdep_assert_held(&trace_mutex);
	seq_printf(m, "name: %s\nID: %d\nformat:\n", trace_event_name(call), call->event.type);
	event_show_fields(m, trace_output_common_fields);
	event_show_fields(m, event_fields(call));
	seq_puts(m, "print fmt: ");
	if (call->print_fmt)
		show_print_fmt(m, call);
	else
		call->class->kind->show_print_fmt(m, call);
	seq_putc(m, '\n');
}
