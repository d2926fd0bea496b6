// SPDX-License-Identifier: GPL-2.0
/*
 * An event's format file. Clients evaluate its "print fmt" themselves and cannot resolve an
 * enum or a sizeof. So the names in the eval maps, which come from TRACE_DEFINE_ENUM() and
 * TRACE_DEFINE_SIZEOF(), are printed as numbers.
 */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "events/files.h"
#include "events/internal.h"

/* The eval maps of the kernel, or of one module, sorted by their systems. */
struct eval_map_set {
	struct list_head link;
	struct module *mod;
	unsigned int count;
	const struct trace_eval_map *maps[] __counted_by(count);
};

static LIST_HEAD(all_eval_maps);

/* Those of one system. */
struct eval_maps {
	const struct trace_eval_map *const *first, *const *end;
};

static int by_system(const void *a, const void *b)
{
	const struct trace_eval_map *const *x = a, *const *y = b;

	return (*x)->system == (*y)->system ? 0 : strcmp((*x)->system, (*y)->system);
}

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
	sort(set->maps, count, sizeof(*set->maps), by_system, NULL);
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

/* The first map of @set whose system compares to @system as at least @bound. */
static const struct trace_eval_map *const *lower_bound(const struct eval_map_set *set, const char *system,
						       int bound)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (strcmp(set->maps[middle]->system, system) < bound)
			low = middle + 1;
		else
			high = middle;
	}
	return &set->maps[low];
}

static struct eval_maps eval_maps_of(const struct trace_event_call *call)
{
	struct eval_map_set *set;

	list_for_each_entry(set, &all_eval_maps, link)
		if (set->mod == call->module)
			return (struct eval_maps){ lower_bound(set, event_system(call), 0),
						   lower_bound(set, event_system(call), 1) };
	return (struct eval_maps){};
}

/* The eval map whose name @text begins with, or NULL. */
static const struct trace_eval_map *eval_map_at(struct eval_maps maps, const char *text)
{
	for (; maps.first != maps.end; maps.first++) {
		const char *name = (*maps.first)->eval_string;
		size_t len = *name == *text ? str_has_prefix(text, name) : 0;

		if (len && !is_name_char(text[len]))
			return *maps.first;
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
	struct eval_maps maps = eval_maps_of(call);
	const char *shown = call->print_fmt;

	for (const char *text = shown; maps.first != maps.end && *text;) {
		const struct trace_eval_map *map = NULL;

		if (is_name_char(*text) && !isdigit(*text))
			map = eval_map_at(maps, text);
		if (!map) {
			text += token_length(text);
			continue;
		}
		seq_write(m, shown, text - shown);
		seq_put_decimal_ll(m, NULL, map->eval_value);
		text += strlen(map->eval_string);
		shown = text;
	}
	seq_puts(m, shown);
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
		seq_puts(m, "\tfield:");
		seq_write(m, type, end - type);
		seq_putc(m, ' ');
		seq_puts(m, field->name);
		if (*end && field->len)
			seq_printf(m, "[%u]", field->len);
		else if (*end)
			seq_puts(m, "[]");
		seq_put_decimal_ull(m, ";\toffset:", field->offset);
		seq_put_decimal_ull(m, ";\tsize:", field->size);
		seq_put_decimal_ull(m, ";\tsigned:", field->is_signed);
		seq_puts(m, ";\n");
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
