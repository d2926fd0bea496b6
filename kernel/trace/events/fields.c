// SPDX-License-Identifier: GPL-2.0
/* An event's fields: what kind each is, and printing a record by them alone. */
#include <linux/module.h>
#include <linux/uaccess.h>

#include "events/internal.h"
#include "lib/seq.h"

#define COMMON(c_type, member) {						\
	.type = #c_type, .name = "common_" #member, .size = sizeof(c_type),	\
	.offset = offsetof(struct trace_entry, member),				\
	.is_signed = is_signed_type(c_type),					\
}

const struct trace_event_fields common_fields[] = {
	COMMON(unsigned short, type),
	COMMON(unsigned char, flags),
	COMMON(unsigned char, preempt_count),
	COMMON(int, pid),
	{}
};

const struct trace_event_fields *field_find(const struct trace_event_fields *table,
					    const char *name, size_t len)
{
	const struct trace_event_fields *field;

	for_each_field(field, table)
		if (!strncmp(field->name, name, len) && !field->name[len])
			return field;
	return NULL;
}

/* The text that a system call's @argument points to, if that is recorded. */
const struct trace_event_fields *field_find_path(const struct trace_event_fields *table,
						 const char *argument)
{
	const struct trace_event_fields *field;

	for_each_field(field, table) {
		const char *name = field->name + strlen("__");

		if (field->filter_type == FILTER_PATH && str_has_prefix(name, argument) &&
		    !strcmp(name + strlen(argument), "_val"))
			return field;
	}
	return NULL;
}

int field_kind(const struct trace_event_fields *field)
{
	const char *type = field->type;

	if (field->filter_type == FILTER_PATH)
		return FILTER_DYN_STRING;
	if (field->filter_type != FILTER_OTHER)
		return field->filter_type;
	if (strstr(type, "_loc cpumask_t"))
		return FILTER_CPUMASK;
	if (!strstr(type, "char"))
		return FILTER_OTHER;
	if (str_has_prefix(type, "__data_loc"))
		return FILTER_DYN_STRING;
	if (str_has_prefix(type, "__rel_loc"))
		return FILTER_RDYN_STRING;
	if (strchr(type, '['))
		return FILTER_STATIC_STRING;
	type += str_has_prefix(type, "const ");
	return strcmp(type, "char *") ? FILTER_OTHER : FILTER_PTR_STRING;
}

/* Needs text_printers_lock, which a module that is going waits for. */
static bool in_lost_module(unsigned long address)
{
#ifdef CONFIG_MODULES
	struct module *mod;

	if (!is_vmalloc_or_module_addr((void *)address))
		return false;
	guard(preempt)();
	mod = __module_address(address);
	if (mod)
		return !module_is_live(mod);
	return copy_from_kernel_nofault(&(char){ 0 }, (void *)address, 1);
#else
	return false;
#endif
}

/* Whether the event's own format would follow a pointer into a module that is no more. */
bool points_to_lost_text(const struct trace_event_call *call, const void *record)
{
	const struct trace_event_fields *field;

	for_each_field(field, event_fields(call))
		if (field->size == sizeof(long) && field_kind(field) == FILTER_PTR_STRING &&
		    in_lost_module(get_unaligned((const unsigned long *)(record + field->offset))))
			return true;
	return false;
}

static void put_pointed_text(struct trace_seq *s, const char *pointer)
{
	char text[MAX_FILTER_STR_VAL];
	long len = strncpy_from_kernel_nofault(text, pointer, sizeof(text));

	trace_seq_printf(s, "(0x%0*lx%s", (int)(2 * sizeof(long)), (unsigned long)pointer,
			 len > 0 ? ":" : "");
	if (len > 0)
		seq_put_escaped(s, text, strlen(text));
	trace_seq_putc(s, ')');
}

static void put_bytes(struct trace_seq *s, const u8 *bytes, unsigned int len)
{
	trace_seq_puts(s, "ARRAY[");
	for (unsigned int i = 0; i < len; i++)
		trace_seq_printf(s, "%s%02x", i ? ", " : "", bytes[i]);
	trace_seq_putc(s, ']');
}

static void put_number(struct trace_seq *s, const struct trace_event_fields *field,
		       const void *at)
{
	u64 value = load_number(at, field->size);

	if (field->is_signed)
		trace_seq_printf(s, "0x%llx (%lld)", value,
				 sign_extend64(value, field->size * BITS_PER_BYTE - 1));
	else
		trace_seq_printf(s, "0x%llx (%llu)", value, value);
}

static void put_field(struct trace_iterator *iter, const struct trace_event_fields *field)
{
	const void *record = iter->ent, *end = record + iter->ent_size, *at = record + field->offset;
	bool dynamic = field_is_located(field);
	struct trace_seq *s = &iter->seq;
	unsigned int len = field->size;
	int kind = field_kind(field);

	if (dynamic && at + len <= end)
		at = dynamic_bytes(record, field->offset, field->type[2] == 'r', &len);
	if (at + len > end)
		trace_seq_puts(s, "<OVERFLOW>");
	else if (kind == FILTER_PTR_STRING)
		put_pointed_text(s, get_unaligned((const char **)at));
	else if (kind == FILTER_STATIC_STRING || kind == FILTER_DYN_STRING ||
		 kind == FILTER_RDYN_STRING)
		seq_put_text(s, at, strnlen(at, len), !field[1].type);
	else if (dynamic || field->len || len > 8 || !is_power_of_2(len))
		put_bytes(s, at, len);
	else
		put_number(s, field, at);
}

void put_fields(struct trace_iterator *iter, const char *name,
		const struct trace_event_fields *table)
{
	const struct trace_event_fields *field;

	trace_seq_printf(&iter->seq, "%s:", name);
	for_each_field(field, table) {
		trace_seq_printf(&iter->seq, " %s=", field->name);
		put_field(iter, field);
	}
	trace_seq_putc(&iter->seq, '\n');
}

static void __init rebase_words(void *words, unsigned int bytes, unsigned long from,
				unsigned long size, unsigned long to)
{
	for (unsigned long *word = words; bytes >= sizeof(*word); bytes -= sizeof(*word), word++) {
		unsigned long offset = get_unaligned(word) - from;

		if (offset < size)
			put_unaligned(to + offset, word);
	}
}

void __init record_rebase(void *record, unsigned int record_size, unsigned long from,
			  unsigned long size, unsigned long to)
{
	const struct trace_event_call *call = event_by_type(((struct trace_entry *)record)->type);
	const struct trace_event_fields *field;

	if (!call)
		return;
	for_each_field(field, event_fields(call)) {
		/* Callers and arguments go on to the end of the record, whatever its format declares. */
		if (!event_switchable(call) && !strcmp(field->type, "unsigned long[]"))
			rebase_words(record + field->offset, max_t(int, record_size - field->offset, 0),
				     from, size, to);
		else if (field->size == (field->len ?: 1) * sizeof(long))
			rebase_words(record + field->offset, field->size, from, size, to);
	}
}
