// SPDX-License-Identifier: GPL-2.0
/* Event fields: finding and classifying them, and printing a record field by field. */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "core/record_types.h"
#include "lib/nofault.h"
#include "lib/seq.h"
#include "output/fields.h"
#include "output/output.h"

#define COMMON(c_type, member) {						\
	.type = #c_type, .name = "common_" #member, .size = sizeof(c_type),	\
	.offset = offsetof(struct trace_entry, member),				\
	.is_signed = is_signed_type(c_type),					\
}

const struct trace_event_fields trace_output_common_fields[] = {
	COMMON(unsigned short, type),
	COMMON(unsigned char, flags),
	COMMON(unsigned char, preempt_count),
	COMMON(int, pid),
	{}
};

const struct trace_event_fields *trace_output_find_field(const struct trace_event_fields *table,
							 const char *name, size_t len)
{
	const struct trace_event_fields *field;

	for_each_field(field, table)
		if (!strncmp(field->name, name, len) && !field->name[len])
			return field;
	return NULL;
}

/* Finds the field that records the string that a system call's @argument points to, if any. */
const struct trace_event_fields *trace_output_find_copy(const struct trace_event_fields *table,
							const char *argument)
{
	const struct trace_event_fields *field;

	for_each_field(field, table) {
		const char *name = field->name + strlen("__");

		if (field->is_copy && str_has_prefix(name, argument) &&
		    !strcmp(name + strlen(argument), "_val"))
			return field;
	}
	return NULL;
}

/* Clients treat an array as a string if its type contains "char", so filters must do the same. */
static int filter_type_of(const struct trace_event_fields *field)
{
	if (field->location && strstr(field->type, " cpumask_t"))
		return FILTER_CPUMASK;
	if (!strstr(field->type, "char"))
		return FILTER_OTHER;
	if (field->location)
		return field->location == FIELD_REL_LOC ? FILTER_RDYN_STRING : FILTER_DYN_STRING;
	if (field->is_array)
		return FILTER_STATIC_STRING;
	return strcmp(field->type + str_has_prefix(field->type, "const "), "char *") ?
	       FILTER_OTHER : FILTER_PTR_STRING;
}

/* Parses the field's C type when its event is registered. After this the type is only printed. */
void trace_output_init_field(struct trace_event_fields *field)
{
	field->location = str_has_prefix(field->type, "__data_loc ") ? FIELD_DATA_LOC :
			  str_has_prefix(field->type, "__rel_loc ") ? FIELD_REL_LOC : FIELD_IN_PLACE;
	field->is_array = !!strchr(field->type, '[');
	if (field->filter_type == FILTER_OTHER)
		field->filter_type = filter_type_of(field);
}

/* Needs trace_output_sem, which makes the unloading of a module wait. */
static bool is_unreadable(unsigned long address)
{
	/* vsnprintf() has words for NULL and for error pointers. */
	if (is_kernel(address) || address < PAGE_SIZE || IS_ERR_VALUE(address))
		return false;
#ifdef CONFIG_MODULES
	scoped_guard(preempt) {
		struct module *mod = __module_address(address);

		if (mod)
			return !module_is_live(mod);
	}
#endif
	return is_task_address(address) || copy_from_kernel_nofault(&(char){ 0 }, (void *)address, 1);
}

/* Whether the event's print format may follow a string pointer to user space or to freed memory. */
bool trace_output_has_stale_str(const struct trace_event_call *call, const void *record)
{
	const struct trace_event_fields *field;

	for_each_field(field, event_fields(call))
		if (field->size == sizeof(long) && field->filter_type == FILTER_PTR_STRING &&
		    is_unreadable(get_unaligned((const unsigned long *)(record + field->offset))))
			return true;
	return false;
}

static void print_string_ptr(struct trace_seq *s, const char *pointer)
{
	char text[MAX_FILTER_STR_VAL];
	long len = strncpy_from_kernel_nofault(text, pointer, sizeof(text));

	trace_seq_printf(s, "(0x%0*lx%s", (int)(2 * sizeof(long)), (unsigned long)pointer,
			 len > 0 ? ":" : "");
	if (len > 0)
		trace_seq_escaped(s, text, strlen(text));
	trace_seq_putc(s, ')');
}

static void print_bytes(struct trace_seq *s, const u8 *bytes, unsigned int len)
{
	trace_seq_puts(s, "ARRAY[");
	for (unsigned int i = 0; i < len; i++)
		trace_seq_printf(s, "%s%02x", i ? ", " : "", bytes[i]);
	trace_seq_putc(s, ']');
}

/* The bytes that a system call writes: as text with dots and, if there are any, in hex too. */
static void print_buffer(struct trace_seq *s, const u8 *bytes, unsigned int len)
{
	bool is_text = true;

	for (unsigned int i = 0; i < len; i++) {
		trace_seq_putc(s, is_plain_char(bytes[i]) ? bytes[i] : '.');
		is_text &= is_plain_char(bytes[i]);
	}
	for (unsigned int i = 0; !is_text && i < len; i++)
		trace_seq_printf(s, "%s%02x%s", i ? ":" : " (", bytes[i], i + 1 == len ? ")" : "");
}

static void print_number(struct trace_iterator *iter, const struct trace_event_fields *field,
			 const void *at)
{
	u64 value = load_number(at, field->size);
	struct trace_seq *s = &iter->seq;

	/* An address in the kernel's half that has no symbol comes out in hex too. */
	if ((s64)value < -MAX_ERRNO)
		trace_output_sym(text_reader_of(iter), value, SYM_OFFSET);
	else
		trace_seq_printf(s, "0x%llx", value);

	if (field->filter_type == FILTER_TRACE_FN)
		return;
	if (field->is_signed)
		trace_seq_printf(s, " (%lld)", sign_extend64(value, field->size * BITS_PER_BYTE - 1));
	else
		trace_seq_printf(s, " (%llu)", value);
}

static void print_field(struct trace_iterator *iter, const struct trace_event_fields *field)
{
	const void *record = iter->ent, *end = record + iter->ent_size, *at = record + field->offset;
	bool dynamic = field->location;
	struct trace_seq *s = &iter->seq;
	unsigned int len = field->size;
	int kind = field->filter_type;

	if (dynamic && at + len <= end)
		at = dynamic_bytes(record, field->offset, field->location == FIELD_REL_LOC, &len);
	if (at + len > end)
		trace_seq_puts(s, "<OVERFLOW>");
	else if (kind == FILTER_PTR_STRING)
		print_string_ptr(s, get_unaligned((const char **)at));
	else if (TRACE_SYSCALL_DECLARES_COPIES && field->is_copy && strnlen(at, len) + 1 != len)
		print_buffer(s, at, len);
	else if (kind == FILTER_STATIC_STRING || kind == FILTER_DYN_STRING ||
		 kind == FILTER_RDYN_STRING)
		trace_seq_text(s, at, strnlen(at, len), !field[1].type);
	else if (dynamic || field->len || len > 8 || !is_power_of_2(len))
		print_bytes(s, at, len);
	else
		print_number(iter, field, at);
}

void trace_output_fields(struct trace_iterator *iter, const char *name,
			 const struct trace_event_fields *table)
{
	const struct trace_event_fields *field;

	trace_seq_printf(&iter->seq, "%s:", name);
	for_each_field(field, table) {
		trace_seq_printf(&iter->seq, " %s=", field->name);
		print_field(iter, field);
	}
	trace_seq_putc(&iter->seq, '\n');
}

/* Returns false for a tracer's own record. */
bool trace_output_event_fields(struct trace_iterator *iter, struct trace_event *event)
{
	struct trace_event_call *call = container_of(event, struct trace_event_call, event);

	if (event->type < RECORD_FIRST_EVENT)
		return false;
	trace_output_fields(iter, trace_event_name(call), event_fields(call));
	return true;
}
