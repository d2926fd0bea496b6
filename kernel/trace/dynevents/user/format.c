// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing and printing the fields of a user event. They are laid out without padding:
 *
 *	[unsigned] TYPE NAME
 *	[unsigned] char[LENGTH] NAME
 *	__data_loc|__rel_loc [unsigned] TYPE NAME
 *	struct TAG NAME SIZE
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "dynevents/user/user.h"
#include "events/internal.h"

/* There is no "long", because its size in a process may differ from that in the kernel. */
static const struct number_type {
	const char *name;
	u8 size;
} number_types[] = {
	{ "u8", 1 }, { "s8", 1 }, { "char", 1 }, { "unsigned char", 1 },
	{ "u16", 2 }, { "s16", 2 }, { "short", 2 }, { "unsigned short", 2 },
	{ "u32", 4 }, { "s32", 4 }, { "int", 4 }, { "unsigned int", 4 },
	{ "u64", 8 }, { "s64", 8 },
};

static unsigned int number_size(const char *type)
{
	for (int i = 0; i < ARRAY_SIZE(number_types); i++)
		if (!strcmp(type, number_types[i].name))
			return number_types[i].size;
	return 0;
}

static unsigned int array_size_of(const char *type)
{
	char digits[10] = "";
	unsigned int size;
	size_t len;

	type += str_has_prefix(type, "unsigned ");
	if (!str_has_prefix(type, "char["))
		return 0;
	type += strlen("char[");
	len = strcspn(type, "]");
	if (len >= sizeof(digits) || strcmp(type + len, "]"))
		return 0;
	memcpy(digits, type, len);
	return kstrtouint(digits, 0, &size) || size > MAX_USER_ARRAY ? 0 : size;
}

static size_t loc_prefix(const char *type)
{
	return str_has_prefix(type, "__data_loc ") ?: str_has_prefix(type, "__rel_loc ");
}

/*
 * Returns a copy, possibly empty, with one space between words, "; " between fields and no
 * empty fields. The text can grow by one space for each semicolon.
 */
static char *normalize_fields(const char *text)
{
	char *start = kmalloc(strlen(text) * 3 / 2 + 1, GFP_KERNEL_ACCOUNT), *to = start;

	if (!start)
		return NULL;
	for (;;) {
		size_t gap = strspn(text, DYNEVENT_SPACE ";");
		size_t len = strcspn(text + gap, DYNEVENT_SPACE ";");

		if (!len)
			break;
		if (to != start && memchr(text, ';', gap))
			*to++ = ';';
		if (to != start)
			*to++ = ' ';
		to = memcpy(to, text + gap, len) + len;
		text += gap + len;
	}
	*to = '\0';
	return start;
}

/* @text is normalized, and is split in place into type and name. @at positions the caret. */
static int parse_field(struct trace_event_fields *field, char *text, const char *at,
		       struct refusal *why)
{
	size_t tagged = str_has_prefix(text, "struct "), is_loc = loc_prefix(text);
	char *rest = text + (tagged ?: is_loc);
	unsigned int size;

	rest += tagged ? 0 : str_has_prefix(rest, "unsigned ");
	strsep(&rest, " ");
	field->type = text;
	field->name = strsep(&rest, " ");
	field->is_signed = *text != 'u';
	if (!field->name)
		return refuse_at(why, at, -EINVAL, "the field of type '%.64s' has no name", text);
	if (rest && !tagged)
		return refuse_at(why, at, -EINVAL, "'%.64s' follows the name of the field '%.64s'",
				 rest, field->name);

	if (!tagged)
		size = is_loc ? sizeof(u32) : number_size(text) ?: array_size_of(text);
	else if (!rest || kstrtouint(rest, 10, &size) || !size || size > MAX_USER_RECORD)
		return refuse_at(why, at, -EINVAL, "'%.64s' needs a size of 1..%d after its name",
				 text, MAX_USER_RECORD);
	if (!size)
		return refuse_at(why, at, -EINVAL,
				 "'%.64s' is no type; there are u8..s64, [unsigned] char, short and int, char[1..%d], struct, __data_loc and __rel_loc",
				 text, MAX_USER_ARRAY);
	field->size = size;
	return 0;
}

static void add_validator(struct user_format *format, const struct trace_event_fields *field)
{
	format->validators[format->nr_validators++] = (struct user_validator){
		.field = field - format->fields,
		.relative = str_has_prefix(field->type, "__rel_loc"),
		.is_string = strstr(field->type, "char"),
	};
}

static int parse_fields(struct user_format *format, const char *at, struct refusal *why)
{
	struct trace_event_fields *field = format->fields;
	char *rest = *format->strings ? format->strings : NULL;

	for (format->size = sizeof(struct trace_entry); rest; field++) {
		char *text = strsep(&rest, ";");
		int err;

		at += strspn(at, DYNEVENT_SPACE ";");
		err = parse_field(field, text + (*text == ' '), at, why);
		if (err)
			return err;
		field->offset = format->size;
		format->size += field->size;
		if (format->size > MAX_USER_RECORD)
			return refuse_at(why, at, -EINVAL, "'%.64s' makes a record longer than %d bytes",
					 field->name, MAX_USER_RECORD);
		if (loc_prefix(field->type))
			add_validator(format, field);
		at = strchrnul(at, ';');
	}
	return 0;
}

int user_event_format_parse(struct user_format *format, const char *text, struct refusal *why)
{
	size_t count = 1;

	format->text = normalize_fields(text);
	if (!format->text)
		return -ENOMEM;
	for (const char *c = format->text; *c; c++)
		count += *c == ';';
	format->strings = kstrdup(format->text, GFP_KERNEL_ACCOUNT);
	format->fields = kcalloc(count + 1, sizeof(*format->fields), GFP_KERNEL_ACCOUNT);
	format->validators = kcalloc(count, sizeof(*format->validators), GFP_KERNEL_ACCOUNT);
	if (!format->strings || !format->fields || !format->validators)
		return -ENOMEM;
	return parse_fields(format, text, why);
}

void user_event_format_free(struct user_format *format)
{
	kfree(format->text);
	kfree(format->strings);
	kfree(format->fields);
	kfree(format->validators);
}

bool user_event_format_matches(const struct user_format *format, int count, char *const *words)
{
	const char *text = format->text;

	for (int i = 0; i < count; i++) {
		const char *word = words[i];

		while (*(word += strspn(word, ";"))) {
			size_t len = strcspn(word, ";");

			if (strncmp(text, word, len) || strcspn(text, "; ") != len)
				return false;
			text += len + strspn(text + len, "; ");
			word += len;
		}
	}
	return !*text;
}

static const char *printf_conversion(const struct trace_event_fields *field)
{
	unsigned int size = number_size(field->type);

	if (size == sizeof(u64))
		return field->is_signed ? "%lld" : "%llu";
	if (size)
		return field->is_signed ? "%d" : "%u";
	return strstr(field->type, "char[") ? "%s" : "%llu";
}

void user_event_show_print_fmt(struct seq_file *m, const struct user_format *format)
{
	const struct trace_event_fields *field;

	seq_putc(m, '"');
	for_each_field(field, format->fields)
		seq_printf(m, "%s%s=%s", field == format->fields ? "" : " ", field->name,
			   printf_conversion(field));
	seq_putc(m, '"');
	for_each_field(field, format->fields) {
		int kind = field->filter_type;

		seq_printf(m, kind == FILTER_DYN_STRING ? ", __get_str(%s)" :
			      kind == FILTER_RDYN_STRING ? ", __get_rel_str(%s)" : ", REC->%s",
			   field->name);
	}
}
